def test_the_impact_of_a_store_is_on_the_services_that_lean_on_it(shop):
    def services(*options):
        return [(one["name"], one["reason"]) for one in shop.json("impact", "db", *options)["services"]]

    assert services() == [("orders", "uses db"), ("web", "calls orders")]
    assert services("--depth", "1") == [("orders", "uses db")]
    assert "No class or function" in shop.kb("impact", "nowhere", status=2).err
