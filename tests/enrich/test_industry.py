from kb.base.user_settings import UserSettings, audit_path
from tests.enrich.script import enrich, forget_caches, pages

ONLY = ("--only", "industry")


def test_a_readme_alone_names_no_industry(shop):
    assert enrich(shop, *ONLY) == {"E-commerce": "new"}
    shop.commit({"orders/schema.sql": None, "README.md": "A cart, a basket, coupons, a catalog and shipping.\n"})
    assert enrich(shop, *ONLY) == {}


def test_a_model_must_cite_the_system_and_its_dismissal_holds(shop, model):
    shop.commit({"orders/schema.sql": "CREATE TABLE hives (id int);\n", "README.md": "Tracks honey and queens.\n"})
    model.answer["industry"] = {"evidence": ["hives", "wax", "drones"], "industry": "Beekeeping", "confidence": 0.9}
    assert enrich(shop, *ONLY) == {}
    forget_caches(shop)
    model.answer["industry"]["evidence"] = ["hives", "honey", "queens"]
    assert enrich(shop, *ONLY) == {"Beekeeping": "new", "Dropshipping": "new"}
    page = pages(shop, "industry")["Beekeeping"]
    assert page["grounding"] == "model"
    shop.kb("dismiss", page["id"], "--reason", "a demo")
    forget_caches(shop)
    model.answer["industry"]["industry"] = "Apiculture"
    assert enrich(shop, *ONLY) == {}


def test_a_dismissed_term_does_not_return_in_another_word(shop, model):
    enrich(shop, *ONLY)
    shop.kb("dismiss", pages(shop, "term")["Dropshipping"]["id"], "--reason", "not ours")
    forget_caches(shop)
    model.answer["terms"]["terms"][0]["name"] = "Direct delivery"
    assert enrich(shop, *ONLY) == {"E-commerce": "new"}


def test_look_ups_are_opt_in_cached_and_keep_their_address(shop, wiki):
    assert UserSettings().lookup_url == "https://en.wikipedia.org/w/api.php"
    enrich(shop, *ONLY)
    enrich(shop, *ONLY, "--lookup", "--dry-run")
    assert "--offline" in shop.kb("enrich", "--lookup", "--offline", status=2).err
    assert wiki.titles == []
    for _ in range(2):
        assert enrich(shop, *ONLY, "--lookup") == {"E-commerce": "new", "Chargeback": "new"}
    assert len(wiki.titles) == 5
    page = pages(shop, "term")["Chargeback"]
    assert (page["grounding"], page["sources"][0]["path"]) == ("external", "https://wiki.example/wiki/Chargeback")
    assert "Chargeback" in enrich(shop, *ONLY)


def test_a_failed_look_up_is_an_error_and_is_tried_again(shop, wiki):
    for wiki.fault, said in (((503, {}), "status 503"), ((200, {"error": {"code": "badvalue"}}), "MediaWiki")):
        assert said in shop.kb("enrich", *ONLY, "--lookup", status=2).err
    wiki.fault = None
    assert enrich(shop, *ONLY, "--lookup") == {"E-commerce": "new", "Chargeback": "new"}


def test_a_damaged_audit_is_not_blamed_on_the_look_up(shop, model):
    audit_path().parent.mkdir(parents=True)
    audit_path().write_text("This is no database. " * 20)
    said = shop.kb("enrich", *ONLY, status=2).err
    assert "move it away" in said and "lookup_url" not in said
