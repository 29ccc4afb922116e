from tests.systems.reading import Read, compose


def test_a_shared_client_calls_for_those_that_import_it():
    read = Read(
        compose("web", "mail", "stock")
        | {
            "common/stock_client.py": "def count():\n    return get('http://stock/items')",
            "web/a.py": "from common.stock_client import count",
            "mail/a.py": "# from common.stock_client import count\nfrom common import logs",
        }
    )
    assert read.pairs == {("web", "stock")}
    assert read.files("web", "stock") == ["common/stock_client.py", "web/a.py"]


def test_a_list_of_addresses_gives_only_those_that_are_named():
    files = {
        "shared/hosts.js": "export const STOCK_URL = 'http://stock'\nexport const MAIL_URL = 'http://mail'",
        "web/a.ts": "import { STOCK_URL } from '../shared/hosts'\nfetch(STOCK_URL)",
    }
    assert Read(compose("web", "mail", "stock") | files).pairs == {("web", "stock")}


def test_a_go_package_is_imported_by_its_folder():
    files = {
        "pkg/stockclient/dial.go": 'package stockclient\nvar conn = grpc.Dial("stock:50051")',
        "web/main.go": 'package main\nimport (\n"fmt"\n"acme/pkg/stockclient"\n)',
        "mail/main.go": 'package main\nimport "fmt"',
    }
    assert Read(compose("web", "mail", "stock") | files).pairs == {("web", "stock")}


def test_a_module_that_others_depend_on_is_no_service():
    uses = "<dependencies><dependency><groupId>a</groupId><artifactId>kit-api</artifactId></dependency></dependencies>"
    read = Read(
        compose("web", "stock")
        | {
            "kit-api/pom.xml": "<project/>",
            "kit-api/Base.java": '@RestController class Base { @GetMapping("/all") void all() {} }',
            "kit-api/Counts.java": '@FeignClient("stock") interface Counts {}',
            "web/pom.xml": uses,
            "web/A.java": "import acme.kit.Counts;\nclass A {}",
        }
    )
    assert (set(read.nodes), read.pairs) == ({"web", "stock"}, {("web", "stock")})


def test_a_feign_client_may_name_its_server_by_a_shared_constant():
    files = {
        "common/Names.java": 'class Names { String STOCK_SERVICE = "stock"; String MAIL_SERVICE = "mail"; }',
        "common/Counts.java": '@FeignClient(contextId = "counts", value = Names.STOCK_SERVICE) interface Counts {}',
        "web/A.java": "import acme.Counts;\nclass A {}",
    }
    assert Read(compose("web", "mail", "stock") | files).pairs == {("web", "stock")}


def test_a_module_with_one_importer_is_all_its_own():
    files = {
        "pkg/peers/all.go": 'package peers\nvar all = []string{"http://stock", "http://mail"}',
        "web/main.go": 'package main\nimport "acme/pkg/peers"',
    }
    assert Read(compose("web", "mail", "stock") | files).pairs == {("web", "stock"), ("web", "mail")}


def test_client_libraries_come_through_modules():
    files = {
        "web/build.gradle": "implementation project(':kit')",
        "kit/build.gradle": "implementation project(':caching')",
        "caching/build.gradle": "api 'redis.clients:jedis'",
    }
    assert Read(compose("web", cache="redis") | files).pairs == {("web", "cache")}
