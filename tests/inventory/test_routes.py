import json
from textwrap import dedent

import pytest

from kb.sources.inventory import find_endpoints
from tests.inventory.scanning import codebase, found_in

# For each framework: a path, its content, and each route with its handler.
DECLARATIONS = {
    "flask": (
        "app.py",
        """
        shop = Blueprint("shop", __name__, url_prefix="/unused")
        @shop.route("/carts/<int:cart_id>", methods=["GET", "POST"])
        def cart(cart_id): ...
        # @shop.route("/old")
        @mock.patch("os.getcwd")
        def helper(): requests.get("/elsewhere")
        app.register_blueprint(shop, url_prefix="/shop")
        app.add_url_rule("/ping", view_func=ping)
        """,
        {"GET /shop/carts/{cart_id}": "cart", "POST /shop/carts/{cart_id}": "cart", "GET /ping": "ping"},
    ),
    "fastapi": (
        "app.py",
        """
        BASE = "/v1"
        router = APIRouter(prefix="/files")
        @router.get("/{name:path}")
        async def read(name): ...
        @router.post("")
        async def add(): ...
        app.include_router(router, prefix=f"{BASE}/store")
        """,
        {"GET /v1/store/files/{name}": "read", "POST /v1/store/files": "add"},
    ),
    "django": (
        "urls.py",
        """
        router = routers.DefaultRouter()
        router.register("books", BookViewSet)
        cart_urls = [path("empty/", views.empty)]
        urlpatterns = [
            path("carts/<int:id>/", include(cart_urls)),
            path("admin/", admin.site.urls),
            path("blog/", include("blog.urls")),
            path("shop/", include([path("<slug:item>/", views.Item.as_view())])),
            re_path(r"^years/(?P<year>[0-9]{4})/$", views.year),
        ]
        """,
        {
            "ANY /carts/{id}/empty": "views.empty",
            "ANY /books": "BookViewSet",
            "ANY /books/{pk}": "BookViewSet",
            "ANY /shop/{item}": "views.Item",
            "ANY /years/{year}": "views.year",
        },
    ),
    "express": (
        "server.js",
        """
        const api = express.Router();
        const remote = axios.create();
        api.get("/users/:id", auth, users.show);
        api.route("/notes").get(listNotes).post(wrap(addNote));
        app.use("/api", api);
        app.get("env");
        remote.post("/users", body);
        axios.get("/users", options);
        """,
        {"GET /api/users/{id}": "users.show", "GET /api/notes": "listNotes", "POST /api/notes": "addNote"},
    ),
    "fastify": (
        "server.ts",
        """
        async function routes(scoped) { scoped.get<Query>("/ping", async (request) => "pong"); }
        fastify.register(routes, { prefix: "/v2" });
        fastify.route({ method: ["PUT"], url: "/cars/:id", handler: saveCar });
        """,
        {"GET /v2/ping": None, "PUT /cars/{id}": "saveCar"},
    ),
    "nestjs": (
        "cats.controller.ts",
        """
        @Controller("cats")
        export class Cats {
          @Get() list() {}
          @UseGuards(Guard)
          @Delete(":id")
          remove(@Param("id") id: string) {}
        }
        """,
        {"GET /cats": "list", "DELETE /cats/{id}": "remove"},
    ),
    "next-app": (
        "web/src/app/(shop)/api/items/[id]/route.ts",
        "export async function GET() {}\nexport const PUT = guard(save);\nexport { drop as DELETE };",
        {"GET /api/items/{id}": "GET", "PUT /api/items/{id}": "PUT", "DELETE /api/items/{id}": "DELETE"},
    ),
    "next-pages": ("pages/api/docs/[...slug]/index.js", "export default handler;", {"ANY /api/docs/{slug}": None}),
    "go": (
        "main.go",
        """
        package main
        func main() {
            mux.HandleFunc("GET /items/{id}", getItem)
            gorilla.PathPrefix("/old").Subrouter().HandleFunc("/{id:[0-9]+}", s.old).Methods(http.MethodPut)
            v1 := engine.Group("/v1")
            v1.POST("/login/:realm", login)
            r.Route("/posts", func(r chi.Router) { r.Get("/", listPosts) })
            r.Mount("/admin", adminRoutes())
            reply, err := api.Get("/remote", options)
        }
        func adminRoutes() http.Handler {
            r := chi.NewRouter()
            r.Delete("/users", purge)
            return r
        }
        """,
        {
            "GET /items/{id}": "getItem",
            "PUT /old/{id}": "s.old",
            "POST /v1/login/{realm}": "login",
            "GET /posts": "listPosts",
            "DELETE /admin/users": "purge",
        },
    ),
    "spring": (
        "Pets.java",
        """
        @RestController @RequestMapping(Pets.BASE)
        class Pets {
            static final String BASE = "/pets";
            @GetMapping({"/{id}", "/by-id/{id}"}) Pet one(@PathVariable int id) {}
            @RequestMapping(method = RequestMethod.POST) void add() {}
        }
        @FeignClient("vets") interface Vets { @GetMapping("/vets") List<Vet> all(); }
        """,
        {"GET /pets/{id}": "one", "GET /pets/by-id/{id}": "one", "POST /pets": "add"},
    ),
    "spring-kotlin": (
        "Pets.kt",
        """
        @RestController
        @RequestMapping("/pets")
        class Pets(val store: Store) {
            @PutMapping(value = ["/{id}"])
            fun save(@PathVariable id: Int) = store.save(id)
        }
        """,
        {"PUT /pets/{id}": "save"},
    ),
    "jax-rs": (
        "Fruit.java",
        """
        import jakarta.ws.rs.GET;
        @Path("/fruit") class Fruit {
            @GET List<Item> all() {}
            @DELETE @Path("{id}") void drop() {}
        }
        @RegisterRestClient @Path("/prices") interface Prices { @GET int now(); }
        """,
        {"GET /fruit": "all", "DELETE /fruit/{id}": "drop"},
    ),
    "ktor": (
        "Routing.kt",
        """
        import io.ktor.server.routing.*
        fun Route.tasks() {
            route("/tasks") {
                get { client.get("/remote") { accept() } }
                post("/{id?}") { call.respond(1) }
            }
        }
        """,
        {"GET /tasks": None, "POST /tasks/{id}": None},
    ),
    "aspnet": (
        "Orders.cs",
        """
        var group = app.MapGroup("/todos").RequireAuthorization();
        group.MapPut("/{id:int}", Todos.Save);
        [ApiController, Route("api/[controller]")]
        class OrdersController : ControllerBase {
            [HttpGet("{id:guid}", Name = "One")] public Order One(Guid id) => null;
            [HttpPost] [Route("~/checkout")] public void Pay() {}
        }
        class HomeController : Controller { [HttpGet] public void ByConvention() {} }
        """,
        {"PUT /todos/{id}": "Todos.Save", "GET /api/Orders/{id}": "One", "POST /checkout": "Pay"},
    ),
    "actix": (
        "main.rs",
        """
        #[get("/{id}")]
        async fn show() {}
        fn main() {
            App::new()
                .service(web::scope("/users").service(show).route("/new", web::post().to(add)))
                .service(web::resource("/ping").route(web::get().to(ping)));
        }
        """,
        {"GET /users/{id}": "show", "POST /users/new": "add", "GET /ping": "ping"},
    ),
    "axum": (
        "main.rs",
        """
        fn app() -> Router {
            let users = Router::new().route("/:id", get(users::show).delete(users::drop));
            Router::new().nest("/users", users).route("/up", get(up))
        }
        """,
        {"GET /users/{id}": "users::show", "DELETE /users/{id}": "users::drop", "GET /up": "up"},
    ),
    "rails": (
        "config/routes.rb",
        """
        Rails.application.routes.draw do
          root "home#index"
          get "about" => "pages#about"
          namespace :api do
            resources :stories, only: %i[index show] do
              post :publish, on: :member
              resource :cover, only: :destroy
            end
          end
        end
        """,
        {
            "GET /": "home#index",
            "GET /about": "pages#about",
            "GET /api/stories": "stories#index",
            "GET /api/stories/{id}": "stories#show",
            "POST /api/stories/{id}/publish": None,
            "DELETE /api/stories/{story_id}/cover": "cover#destroy",
        },
    ),
    "sinatra": ("app.rb", 'get "/hi/:name" do\n  http.get("/x") { 1 }\nend', {"GET /hi/{name}": None}),
    "laravel": (
        "routes/web.php",
        """
        <?php
        Route::prefix('admin')->middleware('auth')->group(function () {
            Route::get('/users/{id?}', [UserController::class, 'show']);
            Route::apiResource('photos', PhotoController::class)->only(['destroy']);
        });
        Route::group(['prefix' => 'v1'], function () { Route::match(['post'], 'pay', 'Pay@now'); });
        Route::resource('tags', 'Tags', ['only' => ['index']]);
        Http::get('/remote', $query);
        """,
        {
            "GET /admin/users/{id}": "UserController.show",
            "DELETE /admin/photos/{photo}": "PhotoController.destroy",
            "POST /v1/pay": "Pay.now",
            "GET /tags": "Tags.index",
        },
    ),
    "slim": (
        "routes.php",
        "<?php $app->group('/users', function ($group) { $group->get('[/{id}]', ViewUser::class); });",
        {"GET /users/{id}": "ViewUser"},
    ),
    "symfony": (
        "Blog.php",
        "<?php #[Route('/blog')] class Blog { #[Route('/{slug}', methods: ['GET'])] function show() {} }",
        {"GET /blog/{slug}": "show"},
    ),
    "openapi": (
        "api.yaml",
        """
        openapi: 3.1.0
        servers: [{url: "https://shop.example/v1"}]
        paths:
          /orders/{id}:
            parameters: []
            get: {operationId: getOrder}
        """,
        {"GET /v1/orders/{id}": "getOrder"},
    ),
    "swagger": ("api.json", '{"swagger":"2.0","basePath":"/b","paths":{"/a":{"post":{}}}}', {"POST /b/a": None}),
}


@pytest.mark.parametrize(("path", "content", "expected"), DECLARATIONS.values(), ids=DECLARATIONS)
def test_routes_are_found_with_their_prefixes_and_handlers(path, content, expected):
    assert {each.route: each.handler for each in found_in(find_endpoints, {path: content})} == expected


@pytest.mark.parametrize(("path", "content", "_"), DECLARATIONS.values(), ids=DECLARATIONS)
def test_line_endings_and_encodings_change_nothing(path, content, _):
    saved = dedent(content).replace("\n", "\r\n").encode("utf-16")
    assert find_endpoints(codebase({path: saved})) == found_in(find_endpoints, {path: content})


def test_tests_and_generated_code_declare_nothing():
    route = '@app.get("/a")\ndef a(): ...'
    files = {"tests/app.py": route, "stub.py": f"# Generated by a tool. Do not edit.\n{route}"}
    assert found_in(find_endpoints, files) == []


def test_an_escaped_emoji_does_not_spoil_a_json_description():
    description = json.dumps({"openapi": "3.1.0", "info": {"title": "🚀"}, "paths": {"/a": {"get": {}}}})
    assert [each.route for each in found_in(find_endpoints, {"api.json": description})] == ["GET /a"]
