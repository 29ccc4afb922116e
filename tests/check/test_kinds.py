"""What each kind of rule matches."""

import pytest

from tests.support.ruled import DB
from tests.support.shop import COMPOSE, SHOP, WEB

# The lines that end in `!` import what is forbidden, and no other does.
IMPORTS = [
    (
        "a.py",
        "pymongo",
        ["import os, pymongo.errors as e!", "from pymongo import x!", "import pymongo_x", "# import pymongo"],
    ),
    ("a.py", "pymongo", ["x = 'pymongo'", "import a as pymongo", "from a import pymongo", "__import__('pymongo')!"]),
    ("a.py", "os.path", ["import os", "from os import (", "  sep,", "  path as p,!", ")", "import os.path!"]),
    ("src/orders/a.py", "billing", ["from ..billing import x!", "from .billing import y", "from .. import billing!"]),
    ("a.py", "urllib.request", ["import urllib", "urllib.request.urlopen(a)!", "a.urllib.request", "urllib.parse"]),
    ("a.js", "lodash", ["import(/* lazy */ 'lodash')!", "require('lodash.merge')", "import './lodash.config' // \0"]),
    ("A.java", "java.util.Date", ["import java.util.*;", "import java.sql.Date;", "class A { Date d; }"]),
    ("a.py", "mongo*", ["import mongoengine!", "import pymongo"]),
    ("a.ts", "lodash", ["import a from 'lodash/fp'!", "import b from 'lodash-es'", "export * from 'lodash'!"]),
    ("a.tsx", "fs", ["const a = require('node:fs')!", "await import(`fs`)!", "log('fs')", "export default 'fs'"]),
    ("a.js", "@aws-sdk/*", ["import a from '@aws-sdk/client-s3'!", "import b from 'aws-sdk'"]),
    ("src/ui/a.ts", "src/db", ["import a from '../db/orm'!", "import b from './db'", "import c from '@/db'!"]),
    (
        "a.vue",
        "moment",
        ["<template>import a from 'moment'</template>", "<script>", "import a from 'moment'!", "</script>"],
    ),
    ("a.go", "github.com/pkg/errors", ["package a", "import (", '"errors"', 'e "github.com/pkg/errors"!', ")"]),
    (
        "A.java",
        "java.util.Date",
        ["import java.util.Date;!", "import java.sql.Date;", "class A { java.util.Date d; }!"],
    ),
    (
        "A.java",
        "java.util.Date",
        ["import java.util.*;", "class A {", "Date d;!", "java.sql.Date e;", "LocalDate f; }"],
    ),
    ("A.java", "shop.db", ["package shop.db;", "import static shop.db.Rows.*;!", "// shop.db.Rows"]),
    ("a.kt", "org.joda", ["package org.joda", "import org.joda.time.DateTime as D!", "val x = org.joda.time.now()!"]),
    (
        "A.cs",
        "Newtonsoft",
        ["global using Newtonsoft.Json;!", "using J = Newtonsoft.Json.Linq;!", "namespace Newtonsoft.X;"],
    ),
    ("a.rs", "std::sync::Mutex", ["use std::{io, sync::{Arc, Mutex}};!", "use tokio::sync::Mutex;"]),
    ("a.rs", "log", ["extern crate log;!", "fn a(log: L) { log.info();", "log::info!();!", "}"]),
    ("a.swift", "UIKit", ["import UIKit!", "import SwiftUI", "let UIKit = 1"]),
    (
        "a.php",
        "Doctrine\\ORM",
        ["<?php", "use Doctrine\\{DBAL, ORM\\Query};!", "new \\Doctrine\\ORM\\A();!", "use A\\ORM;"],
    ),
    ("a.rb", "net/http", ["require 'net/http'!", "require 'net/https'", "puts 'net/http'"]),
    ("a.c", "openssl/md5.h", ["#include <openssl/md5.h>!", "#include <openssl/sha.h>", "// #include <openssl/md5.h>"]),
]
MANIFESTS = [
    ("requirements.txt", "PyMongo", "# no pymongo\npymongo-inmemory\npymongo[srv]==4.0\n", 3),
    ("pyproject.toml", "pypi:ruamel-yaml", "[project]\ndependencies = [\n'ruamel.yaml>=1',\n]\n", 3),
    ("aliased/package.json", "left-pad", '{"dependencies": {\n"pad": "npm:left-pad@1"}}', 2),
    ("scoped/package.json", "@old/ui", '{"dependencies": {\n"ui": "npm:@old/ui@^2.0"}}', 2),
    ("yarn/package.json", "moment", '{"dependencies": {\n"moment": "npm:2.30.1"}}', 2),
    ("tests/package.json", "@aws-sdk/*", '{"devDependencies": {\n"@aws-sdk/client-s3": "3"}}', 2),
    ("go.mod", "github.com/go-redis/redis", "module a\n\nrequire github.com/go-redis/redis/v8 v8.0.0\n", 3),
    ("build.gradle", "org.mongodb", "dependencies {\n  implementation 'org.mongodb:bson:5'\n}\n", 2),
]


@pytest.mark.parametrize(("path", "module", "lines"), IMPORTS)
def test_imports(ruled, path, module, lines):
    ruled.forbid("import", module)
    ruled.stage({path: "".join(f"{line.removesuffix('!')}\n" for line in lines)})
    result = ruled.check(violations=[f"{path}:{number}" for number, line in enumerate(lines, 1) if line.endswith("!")])
    assert result["not_checked"] == []


@pytest.mark.parametrize(("path", "name", "text", "line"), MANIFESTS)
def test_a_dependency_is_new_when_it_is_added_and_not_when_it_is_bumped(ruled, path, name, text, line):
    ruled.forbid("dependency", name)
    ruled.stage({path: text})
    ruled.check(violations=[f"{path}:{line}"])
    ruled.commit({})
    ruled.stage({path: text.replace("1", "2").replace('3"}', '4"}').replace(".0\n", ".1\n").replace(":5", ":6")})
    ruled.check(violations=[])


def test_a_dependency_that_comes_through_a_version_catalog(ruled):
    catalog = "[libraries]\nstore = '{}:1'\n"
    script = "dependencies {\n  implementation(libs.store)\n}\n"
    ruled.commit({"gradle/libs.versions.toml": catalog.format("org.postgresql:postgresql"), "build.gradle.kts": script})
    ruled.forbid("dependency", "org.mongodb:bson")
    ruled.stage({"gradle/libs.versions.toml": catalog.format("org.mongodb:bson")})
    ruled.check(violations=["build.gradle.kts:1"])


def test_a_pattern_is_matched_within_lines_of_any_text_but_the_decision_s_own(ruled):
    assert "in 0 places" in ruled.forbid("pattern", r"^We will move|print\([^)]*\)$").out
    long_line = "x" * 100_000 + "print(1)\n"
    ruled.stage(
        {"a.txt": "print(\n)\nprint(2)\r\n", "b.dat": b"\0\1\2\0\0print(3)", "c.txt": "\n" * 70_000 + long_line}
    )
    ruled.check(violations=["a.txt:3", "c.txt:70001"])


def test_a_secret_that_a_pattern_finds_is_not_repeated(ruled):
    ruled.forbid("pattern", "password=")
    ruled.stage({DB: "connect(password='hunter2')\n"})
    for form in ("text", "json", "sarif", "markdown"):
        assert "hunter2" not in ruled.kb("check", "--format", form, status=1).out


class TestEdges:
    DIRECT = COMPOSE.replace("      ORDERS_URL", "      DATABASE_URL: postgresql://db/orders\n      ORDERS_URL")

    @pytest.fixture(autouse=True)
    def shop(self, ruled):
        ruled.commit(SHOP)

    @pytest.mark.parametrize(("edge", "within"), [("web -> db", "*"), ("w* -> postgresql", "*"), ("db", "web/")])
    def test_an_edge_that_a_deployment_file_adds(self, ruled, edge, within):
        ruled.forbid("edge", edge, within=within)
        ruled.stage({"compose.yaml": self.DIRECT})
        ruled.check(violations=["compose.yaml:5"])
        assert "forbids the edge web -> db" in ruled.kb("check", status=1).out
        ruled.commit({})
        ruled.stage({"compose.yaml": f"# Shop\n{self.DIRECT}"})
        ruled.check(violations=[])
        ruled.check("--all", violations=["compose.yaml:6"])

    def test_an_edge_that_code_adds_can_be_waived(self, ruled):
        ruled.forbid("edge", "* -> db", "--except", "orders/")
        line = 'psycopg.connect("postgresql://db/orders")'
        ruled.stage({"web/app.py": f"{line}\n{WEB}"})
        ruled.check(violations=["web/app.py:1"])
        ruled.stage({"web/app.py": f"{line}  # kb-allow ADR-2: reports only\n{WEB}"})
        assert len(ruled.check(violations=[])["waived"]) == 1

    def test_an_edge_that_a_reviewer_deleted_as_false_is_no_violation(self, ruled):
        ruled.settle()
        ruled.forbid("edge", "web -> orders")
        ruled.check("--all", violations=["web/app.py:15"])
        head, _, rest = ruled.knowledge.read(file := "graph/service/web.yaml").partition("edges:")
        ruled.knowledge.commit({file: head + rest[rest.index("endpoints:") :]})
        ruled.check("--all", violations=[])

    def test_only_code_that_may_be_the_source_s_makes_the_hook_read_the_graph(self, ruled):
        ruled.settle()
        ruled.forbid("edge", "web -> db")
        line = 'psycopg.connect("postgresql://db/orders")\n'
        ruled.stage({"orders/more.py": line})
        assert ruled.check(violations=[])["rules"][0]["examined"] == 0
        ruled.stage({"web/more.py": line})
        ruled.check(violations=["web/more.py:1"])

    def test_a_source_that_is_no_service_is_not_checked(self, ruled):
        assert "not checked" in ruled.forbid("edge", "wbe -> db").err


def test_an_old_match_of_a_pattern_may_be_edited(ruled):
    ruled.commit({DB: "URL = 'redis://old'\n"})
    ruled.forbid("pattern", r"redis://\w+")
    ruled.stage({DB: "URL = 'redis://new'\n"})
    ruled.check(violations=[])


@pytest.mark.parametrize("pattern", ["vendor/", "services/orders/vendor/**"])
def test_vendored_files_count_where_a_pattern_names_their_folder(ruled, pattern):
    ruled.forbid("import", "pymongo", "--applies-to", pattern, within="services/**")
    ruled.stage({"services/orders/vendor/a.py": "import pymongo\n", "services/dist/a.py": "import pymongo\n"})
    ruled.check(violations=["services/orders/vendor/a.py:1"])


def test_a_slip_in_a_target_is_pointed_out(ruled):
    ruled.commit(SHOP)
    assert "nothing called dbb" in ruled.forbid("edge", "web -> dbb").err
    assert "`pypi:`" in ruled.kb("rule", "add", "ADR-2", "--forbid-dependency", "pip:flask", status=2).err
