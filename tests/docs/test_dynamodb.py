"""The conditional write in docs/python.md, against moto's DynamoDB."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier, Lock
from types import SimpleNamespace

import boto3
import pytest
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ClientError
from moto import mock_aws

from tests.support import python_page

RECIPE = python_page.run("DynamoDB")
save, spend = RECIPE["save"], RECIPE["spend"]
ITEM = {"id": "job", "version": 0, "cost": Decimal("0.10"), "price": Decimal("19.90")}
ITEM |= {"tags": {"a", "b"}, "sizes": {Decimal("1.5")}, "blob": b"\xff", "keys": {b"\x00"}}
WRITERS, ROUNDS = 4, 5


@pytest.fixture
def table(monkeypatch):
    with mock_aws():
        # moto intercepts only AWS's own addresses; the dummy keys still stand.
        monkeypatch.delenv("AWS_ENDPOINT_URL")
        table = boto3.resource("dynamodb").create_table(
            TableName="jobs",
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
            BillingMode="PAY_PER_REQUEST",
        )
        table.put_item(Item=ITEM)
        yield table


def read(table):
    return table.get_item(Key={"id": "job"})["Item"]


class Racer:
    """A writer's table. Its first write waits until all writers have read the same version."""

    def __init__(self, table, start, turn):
        self.meta, self.writes = table.meta, 0
        self._table, self._start = table, start
        self._turn = turn  # a request is atomic in DynamoDB, but not in moto

    def get_item(self, **arguments):
        with self._turn:
            return self._table.get_item(**arguments)

    def put_item(self, **arguments):
        self.writes += 1
        if self.writes == 1:
            self._start.wait(timeout=60)
        with self._turn:
            return self._table.put_item(**arguments)


def test_racing_writers_lose_and_double_nothing(table):
    start, turn = Barrier(WRITERS), Lock()

    def work(name):
        writes, base = 0, ITEM
        for number in range(1, ROUNDS + 1):
            racer = Racer(table, start, turn)
            edit = {"cost": base["cost"] + Decimal("0.07"), name: {number}}
            base = save(racer, base, base | edit)
            writes += racer.writes
        return writes

    names, saves = [f"writer{n}" for n in range(WRITERS)], WRITERS * ROUNDS
    with ThreadPoolExecutor(WRITERS) as pool:
        assert sum(pool.map(work, names)) >= saves + ROUNDS * (WRITERS - 1), "they did not race"
    totals = {"version": saves, "cost": ITEM["cost"] + saves * Decimal("0.07")}
    assert read(table) == ITEM | totals | {name: {ROUNDS} for name in names}


def test_each_save_gives_the_base_for_the_next(table):
    item = spend(table, read(table), Decimal(1))
    spend(table, ITEM, Decimal(10))  # another writer
    assert spend(table, item, Decimal(1)) == read(table)
    assert read(table)["cost"] == Decimal("12.10")


def test_a_set_that_is_edited_again_in_place_is_saved_again(table):
    base, edited = read(table), read(table)
    for tag in "cd":
        edited["tags"].add(tag)
        base = save(table, base, edited)
        edited["version"] = base["version"]
    assert read(table) == ITEM | {"tags": {*"abcd"}, "version": 2}


def test_a_conflict_writes_nothing(table):
    save(table, ITEM, ITEM | {"price": 1})
    with pytest.raises(ValueError, match="/price"):
        save(table, ITEM, ITEM | {"price": 2, "cost": 5})
    assert read(table) == ITEM | {"price": 1, "version": 1}


def test_a_write_whose_reply_was_lost_counts_once(table):
    replies = [AWSResponse("", 500, {}, SimpleNamespace(stream=lambda: [b"{}"]))]
    # moto still gets the request, but this answer comes first.
    table.meta.client.meta.events.register_first(
        "before-send.dynamodb.PutItem", lambda **_: replies.pop() if replies else None
    )
    with pytest.raises(ClientError, match="ConditionalCheckFailed"):
        save(table, ITEM, ITEM | {"cost": Decimal("1.10")})
    assert read(table)["cost"] == Decimal("1.10")
