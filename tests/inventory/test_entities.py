import pytest

from kb.sources.inventory import find_entities
from tests.inventory.scanning import found_in, links


def tables(graph):
    return {node.name: " ".join(node.columns) for node in graph.nodes}


def test_migrations_are_applied_in_natural_order():
    files = {
        "db/V1__start.sql": """
            CREATE TABLE person (id int, nick text, age int);
            CREATE TABLE draft (id int);
            CREATE TABLE post (id int, author int REFERENCES person, draft int REFERENCES draft);
        """,
        "db/V2__rename.sql": "ALTER TABLE person RENAME TO member;\nALTER TABLE post RENAME COLUMN author TO writer;",
        "db/U2__rename.sql": "DROP TABLE member;",
        "db/V10__tidy.sql": """
            ALTER TABLE member DROP COLUMN age, ADD COLUMN IF NOT EXISTS email text;
            ALTER TABLE post DROP CONSTRAINT post_draft_fkey;
        """,
    }
    graph = found_in(find_entities, files)
    assert tables(graph) == {"draft": "id", "member": "id nick email", "post": "id writer draft"}
    assert [(edge.source, edge.target, edge.through) for edge in graph.edges] == [("post", "member", ("writer",))]


def test_what_undoes_a_migration_is_not_applied():
    files = {
        "migrations/1_a.up.sql": "CREATE TABLE a (id int);\nCREATE TABLE b (id int);\nCREATE TABLE c (id int);",
        "migrations/2_a.down.sql": "DROP TABLE a;",
        "migrations/3_b.sql": "-- +goose Up\nDROP TABLE IF EXISTS b, c CASCADE;\n-- +goose Down\nDROP TABLE a;",
    }
    assert tables(found_in(find_entities, files)) == {"a": "id"}


DIALECTS = {
    "postgres": """
        CREATE TABLE public.shelf (id bigint GENERATED ALWAYS AS IDENTITY, key text[] DEFAULT '{;}');
        ALTER TABLE public.shelf OWNER TO admin;
        CREATE TABLE "book" (id serial, shelf_id int, CHECK (id > 0));
        CREATE FUNCTION f() RETURNS void AS $$ BEGIN
        DROP TABLE book; END $$ LANGUAGE plpgsql;
        DO $$ BEGIN
          ALTER TABLE ONLY book ADD CONSTRAINT fk FOREIGN KEY (shelf_id) REFERENCES public.shelf(id) NOT VALID;
        END $$;
    """,
    "mysql": """
        # It's a comment.
        CREATE TABLE `shelf` (`id` INT(4) UNSIGNED, `key` ENUM('a','b\\'s'), KEY by_key (`key`)) ENGINE=InnoDB;
        CREATE TABLE book (id INT, shelf INT, INDEX(shelf), FOREIGN KEY (shelf) REFERENCES shelf(id));
        ALTER TABLE book CHANGE shelf shelf_id INT NOT NULL, ADD INDEX by_id (id);
        INSERT INTO book VALUES (1, 'x; DROP TABLE book;');
    """,
    "sqlserver": """
        CREATE TABLE [dbo].[shelf] ([id] [int] IDENTITY(1,1), [key] NVARCHAR(MAX)) ON [PRIMARY]
        GO
        CREATE TABLE book (id int)
        CREATE TABLE #scratch (id int)
        ALTER TABLE book ADD shelf_id int
        ALTER TABLE [dbo].[book] WITH CHECK ADD CONSTRAINT [fk] FOREIGN KEY([shelf_id]) REFERENCES [dbo].[shelf] ([id])
    """,
    "sqlite": """
        CREATE TABLE shelf (id INTEGER PRIMARY KEY AUTOINCREMENT, key) WITHOUT ROWID;
        CREATE TABLE book (id);
        CREATE TABLE new_book (id, shelf_id REFERENCES shelf);
        DROP TABLE book;
        ALTER TABLE new_book RENAME TO book;
    """,
    "oracle": """
        CREATE TABLE shelf (id NUMBER(10), key VARCHAR2(20 CHAR)) TABLESPACE users;
        CREATE TABLE ${schema}.book (id NUMBER);
        ALTER TABLE book ADD (shelf_id NUMBER CONSTRAINT fk REFERENCES shelf (id));
    """,
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_same_tables(dialect):
    graph = found_in(find_entities, {"schema.sql": DIALECTS[dialect]})
    assert tables(graph) == {"book": "id shelf_id", "shelf": "id key"}
    assert [(edge.source, edge.target, edge.through) for edge in graph.edges] == [("book", "shelf", ("shelf_id",))]


def test_dialects_are_one_schema_and_services_are_separate():
    files = {f"library/db/{dialect}/schema.sql": script for dialect, script in DIALECTS.items()}
    files["shop/migrations/1.sql"] = "CREATE TABLE book (isbn text, shelf int REFERENCES shelf);"
    graph = found_in(find_entities, files)
    assert tables(graph) == {"library/book": "id shelf_id", "library/shelf": "id key", "shop/book": "isbn shelf"}
    assert links(graph) == [("library/book", "library/shelf")]


def test_one_script_may_fill_several_databases():
    script = "USE shop;\nCREATE TABLE users (a int);\nUSE blog;\nCREATE TABLE users (b int);"
    assert tables(found_in(find_entities, {"init.sql": script})) == {"blog.users": "b", "shop.users": "a"}
