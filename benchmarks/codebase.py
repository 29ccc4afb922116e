"""Generates services in four languages, whose functions call those of other files. The same for the same size."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.corpus import Writer

LINES_PER_SERVICE = 20_000
_FILES_PER_PACKAGE = 8
_VERBS = ("load", "save", "check", "build", "parse", "send", "merge", "count", "price", "render", "retry", "find")
# Many files have these, as in real code, so a name alone does not say which is meant.
_COMMON_METHODS = ("run", "close", "update", "validate", "execute")


class Language(NamedTuple):
    path: str
    manifests: dict[str, str]
    heading: str
    importing: str
    call: str
    function: str
    method: str
    # Takes the functions and the methods.
    layout: str
    statements: tuple[str, ...]
    indent: str
    camel_case: bool = True


_BRACED = (
    "total += {call}(total + {number});",
    "if (total > {number}) {{\n    total = {call}(total);\n}}",
    "for ({integer} step = 0; step < {number}; step++) {{\n    total += step * amount;\n}}",
    "// {sentence}\ntotal = Math.max(total, {number});",
)
LANGUAGES = (
    Language(
        path="{service}/{package}/{module}.py",
        manifests={"Dockerfile": "FROM python:3.12\n", "requirements.txt": "flask\nrequests\n"},
        heading="import logging\n",
        importing="from {service}.{package}.{module} import {name}\n",
        call="{name}",
        function='\n\ndef {name}(amount):\n    """{sentence}"""\n    total = amount\n{body}\n    return total\n',
        method="\n    def {name}(self, amount):\n        return {call}(amount) + self.limit\n",
        layout="{functions}\n\nclass {type}:\n    limit = 1\n{methods}",
        statements=(
            "total += {call}(total + {number})",
            "if total > {number}:\n    total = {call}(total)",
            "for step in range({number}):\n    total += step * amount",
            '# {sentence}\nlogging.info("{word} %s", total)',
        ),
        indent="    ",
        camel_case=False,
    ),
    Language(
        path="src/{package}/{module}.ts",
        manifests={"Dockerfile": "FROM node:22\n", "package.json": '{{"dependencies": {{"express": "^5"}}}}\n'},
        heading="",
        importing='import {{ {name} }} from "../{package}/{module}";\n',
        call="{name}",
        function="\n/** {sentence} */\nexport function {name}(amount: number): number {{\n"
        "    let total = amount;\n{body}\n    return total;\n}}\n",
        method="\n    {name}(amount: number): number {{\n        return {call}(amount) + this.limit;\n    }}\n",
        layout="{functions}\nexport class {type} {{\n    limit = 1;\n{methods}}}\n",
        statements=tuple(statement.replace("{integer}", "let") for statement in _BRACED),
        indent="    ",
    ),
    Language(
        path="src/main/java/{service}/{package}/{type}.java",
        manifests={"Dockerfile": "FROM eclipse-temurin:21\n", "build.gradle": "plugins {{ id 'java' }}\n"},
        heading="package {service}.{package};\n\n",
        importing="import {service}.{package}.{type};\n",
        call="{type}.{name}",
        function="\n    /** {sentence} */\n    public static int {name}(int amount) {{\n"
        "        int total = amount;\n{body}\n        return total;\n    }}\n",
        method="\n    public int {name}(int amount) {{\n        return {call}(amount) + limit;\n    }}\n",
        layout="\npublic class {type} {{\n    private int limit = 1;\n{functions}{methods}}}\n",
        statements=tuple(statement.replace("{integer}", "int") for statement in _BRACED),
        indent="        ",
    ),
    Language(
        path="{package}/{module}/{module}.go",
        manifests={"Dockerfile": "FROM golang:1.23\n", "go.mod": "module example.org/{service}\n"},
        heading="package {module}\n\n",
        importing='import "example.org/{service}/{package}/{module}"\n',
        call="{module}.{name}",
        function="\n// {sentence}\nfunc {name}(amount int) int {{\n\ttotal := amount\n{body}\n\treturn total\n}}\n",
        method="\nfunc (it *{type}) {name}(amount int) int {{\n\treturn {call}(amount) + it.limit\n}}\n",
        layout="{functions}\ntype {type} struct {{\n\tlimit int\n}}\n{methods}",
        statements=(
            "total += {call}(total + {number})",
            "if total > {number} {{\n\ttotal = {call}(total)\n}}",
            "for step := 0; step < {number}; step++ {{\n\ttotal += step * amount\n}}",
            "// {sentence}\ntotal = max(total, {number})",
        ),
        indent="\t",
    ),
)


class _Module(NamedTuple):
    # What the templates call it.
    names: dict[str, str]
    functions: list[str]


def code_files(lines: int) -> Iterator[tuple[str, str]]:
    """Paths and texts. A service's last file may take it a little over its share."""
    writer, services = Writer(), max(1, lines // LINES_PER_SERVICE)
    for number in range(services):
        for path, text in _Service(number, writer).files(lines // services):
            yield f"services/service-{number}/{path}", text
    yield "compose.yaml", compose_file(services)


def compose_file(services: int) -> str:
    lines = ["services:", "  db:", "    image: postgres"]
    for number in range(services):
        lines += [f"  service-{number}:", f"    build: ./services/service-{number}", "    environment:"]
        called = {number // 3, number * 7 % services, (number + 1) % services} - {number}
        lines += [f"      SERVICE_{other}_URL: http://service-{other}:8000" for other in sorted(called)]
    return "\n".join(lines) + "\n"


class _Service:
    def __init__(self, number: int, writer: Writer) -> None:
        self._name, self._language = f"service{number}", LANGUAGES[number % len(LANGUAGES)]
        self._random, self._writer = random.Random(number), writer
        self._modules: list[_Module] = []

    def files(self, lines: int) -> Iterator[tuple[str, str]]:
        for name, text in self._language.manifests.items():
            yield name, text.format(service=self._name)
        while lines > 0:
            module = self._new_module()
            text = self._text(module)
            yield self._language.path.format(**module.names), text
            self._modules.append(module)
            lines -= text.count("\n")

    def _new_module(self) -> _Module:
        number = len(self._modules)
        name = f"{self._writer.words(1)}{number}"
        names = {"service": self._name, "package": f"part{number // _FILES_PER_PACKAGE}", "module": name}
        # Most files are small, and a few are long.
        count = 1 + min(int(self._random.lognormvariate(2.2, 0.8)), 150)
        functions = dict.fromkeys(self._function_name() for _ in range(count))
        return _Module(names | {"type": name.capitalize()}, list(functions))

    def _function_name(self) -> str:
        words = [self._random.choice(_VERBS), *self._writer.words(2).split()]
        return "".join(map(str.capitalize, words)) if self._language.camel_case else "_".join(words)

    def _text(self, module: _Module) -> str:
        language, chance = self._language, self._random
        others = chance.sample(self._modules, min(len(self._modules), 5))
        imported = [other.names | {"name": chance.choice(other.functions)} for other in others]
        calls = [language.call.format(**names) for names in imported] + module.functions[:5]
        functions = "".join(
            language.function.format(name=name, sentence=self._writer.paragraph(1), body=self._body(calls))
            for name in module.functions
        )
        methods = "".join(
            language.method.format(name=name, call=chance.choice(calls), **module.names)
            for name in chance.sample(_COMMON_METHODS, 2)
        )
        imports = "".join(language.importing.format(**names) for names in imported)
        body = language.layout.format(functions=functions, methods=methods, **module.names)
        return language.heading.format(**module.names) + imports + body

    def _body(self, calls: list[str]) -> str:
        chance, words = self._random, self._writer.words
        statements = (
            statement.format(call=chance.choice(calls), number=chance.randrange(99), word=words(1), sentence=words(6))
            for statement in chance.choices(self._language.statements, k=chance.randint(2, 10))
        )
        return "\n".join(self._language.indent + line for line in "\n".join(statements).split("\n"))
