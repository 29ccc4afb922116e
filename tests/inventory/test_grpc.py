import pytest

from kb.sources.inventory import find_endpoints
from tests.inventory.scanning import found_in

PROTO = """
package shop;
service Cart {
  rpc AddItem(Item) returns (Empty) {}
  // rpc Old(Item) returns (Empty);
}
"""
SERVERS = {
    "main.go": ("package m\ntype s struct{ pb.UnimplementedCartServer }\nfunc (s *s) AddItem() {}\n", "AddItem"),
    "main.py": ("class S(shop_grpc.CartServicer):\n    def AddItem(self): ...", "AddItem"),
    "S.java": ("class S extends CartGrpc.CartImplBase { void addItem() {} }", "addItem"),
    "S.kt": ("class S : CartGrpcKt.CartCoroutineImplBase() {\n  fun addItem() {}\n}\n", "addItem"),
    "S.cs": ("class S : Cart.CartBase { void AddItem(ServerCallContext c) {} }", "AddItem"),
    "main.js": ("server.addService(shop.Cart.service, { addItem });\nfunction addItem() {}", "addItem"),
    "main.rs": ("#[tonic::async_trait]\nimpl Cart for S { async fn add_item() {} }", "add_item"),
    "main.cc": ("class S final : public shop::Cart::Service { Status AddItem() override {} };", "AddItem"),
    "main.rb": ("class S < Shop::Cart::Service\n  def add_item(item, call); end\nend", "add_item"),
    "only_registers.go": ("package m\nfunc main() { pb.RegisterCartServer(s, impl) }\n", None),
}


@pytest.mark.parametrize("name", SERVERS)
def test_a_method_belongs_to_its_server_and_not_to_a_copy_of_the_proto(name):
    content, handler = SERVERS[name]
    files = {
        "protos/shop.proto": PROTO,
        "web/shop.proto": PROTO,
        "web/main.go": "package m\n// pb.RegisterCartServer(s, impl)\nvar c = pb.NewCartClient(conn)\n",
        f"cart/{name}": content,
    }
    found = [(each.route, each.handler, each.evidence.path) for each in found_in(find_endpoints, files)]
    assert found == [("RPC shop.Cart/AddItem", handler, f"cart/{name}")]


def test_a_go_method_is_found_in_another_file_of_its_package():
    files = {
        "shop.proto": PROTO,
        "cart/main.go": SERVERS["only_registers.go"][0],
        "cart/items.go": "package m\nfunc (s *s) AddItem(ctx context.Context, in *pb.Item) {}\n",
    }
    [endpoint] = found_in(find_endpoints, files)
    assert (endpoint.handler, endpoint.evidence.path) == ("AddItem", "cart/items.go")
