"""Roles, schemas and encodings: each caller of a PostgreSQL store sees all of it, or is refused."""

import pytest

from helpers import StoreError, inbox, open_store
from tests.approvals.graphs import mail_job
from tests.databases import fresh_database, langgraphs_own_saver, with_option

pytestmark = pytest.mark.postgres


def pause(url, thread_id):
    """Pause a thread, and return the ids in the inbox."""
    with open_store(url) as store:
        return [row.thread_id for row in inbox(mail_job(store, thread_id).graph)]


def grant(admin, role, schema="public"):
    admin.execute(f"""
        GRANT USAGE ON SCHEMA {schema} TO {role};
        GRANT ALL ON ALL TABLES IN SCHEMA {schema} TO {role};
        GRANT ALL ON ALL SEQUENCES IN SCHEMA {schema} TO {role}""")


def schemas(admin):
    query = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename ~ '^(hitl_|checkpoint)'"
    return [name for (name,) in admin.execute(query)]


@pytest.mark.parametrize("has_a_schema", [False, True])
def test_a_second_role_shares_the_store(postgres_url, other_program, new_role, has_a_schema):
    role, url = new_role()
    pause(postgres_url, "first")
    grant(other_program, role)
    if has_a_schema:
        other_program.execute(f"CREATE SCHEMA AUTHORIZATION {role}")
    assert pause(url, "second") == ["first", "second"] and schemas(other_program) == ["public"]
    with open_store(url) as store:
        assert mail_job(store).answer("approve").status == "accepted"


def test_a_store_in_its_owners_schema_can_be_shared(other_program, new_role):
    (owner, owners_url), (role, url) = new_role(), new_role()
    other_program.execute(f"CREATE SCHEMA AUTHORIZATION {owner}")
    pause(owners_url, "first")
    grant(other_program, role, owner)
    shared = with_option(url, f"options=-csearch_path%3D{owner}")
    assert pause(shared, "second") == ["first", "second"]


def test_missing_tables_are_made_beside_the_others(postgres_url, other_program, new_role):
    role, url = new_role("SUPERUSER")
    other_program.execute(f"CREATE SCHEMA AUTHORIZATION {role}")
    with langgraphs_own_saver(postgres_url) as saver:
        saver.setup()
    other_program.execute("DELETE FROM checkpoint_migrations WHERE v > 7")
    assert pause(url, "first") == ["first"] and schemas(other_program) == ["public"]


def test_a_copy_of_langgraphs_tables_that_hides_the_store_is_refused(
    postgres_url, other_program, new_role
):
    role, url = new_role()
    pause(postgres_url, "first")
    grant(other_program, role)
    other_program.execute(f"CREATE SCHEMA AUTHORIZATION {role}")
    with langgraphs_own_saver(url) as saver:
        saver.setup()
    with pytest.raises(StoreError, match=r"would miss its pauses.*search_path%3Dpublic"):
        open_store(url)
    assert pause(with_option(url, "options=-csearch_path%3Dpublic"), "b") == ["first", "b"]


def test_a_role_that_cannot_make_the_tables_is_told_who_can(other_program, new_role):
    other_program.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with pytest.raises(StoreError, match=r"permission denied.*once as the database's owner"):
        open_store(new_role()[1])


def test_a_role_that_could_not_save_a_step_is_told_the_grant(postgres_url, other_program, new_role):
    role, url = new_role()
    pause(postgres_url, "first")
    grant(other_program, role)
    other_program.execute(f"REVOKE INSERT, UPDATE ON checkpoint_writes FROM {role}")
    with pytest.raises(StoreError, match="could not save a run") as caught:
        open_store(url)
    other_program.execute(str(caught.value).partition("run: ")[2])
    assert pause(url, "second") == ["first", "second"]


def test_a_server_that_is_read_only_is_refused(postgres_url):
    pause(postgres_url, "first")
    with pytest.raises(StoreError, match="read-only"):
        open_store(with_option(postgres_url, "options=-cdefault_transaction_read_only%3Don"))


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1", "EUC_KR"])
def test_a_database_that_is_not_utf8_is_refused(encoding):
    with (
        fresh_database(f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0") as url,
        pytest.raises(StoreError, match=f"encoding {encoding}, and the store needs UTF8"),
    ):
        open_store(url)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_the_clients_encoding_does_not_matter(postgres_url, monkeypatch, encoding):
    monkeypatch.setenv("PGCLIENTENCODING", encoding)
    assert pause(postgres_url, "대기") == ["대기"]
