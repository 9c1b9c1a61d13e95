import asyncio

import mcp_types as types
import pytest
from mcp.shared.exceptions import MCPError

from support.clients import mcp_client
from support.samples import TWO_TEAS

TEA = "godocent:/doc/example.com/tea"


def upgrade(made):
    made.write("go.mod", (made.root / "go.mod").read_text().replace("v1.0.0", "v1.1.0"))


async def text_of(client, uri):
    return (await client.read_resource(uri)).contents[0].text


async def test_packages_are_resources(world):
    async with mcp_client(world(TWO_TEAS)) as client:
        listed = (await client.list_resources()).resources
        assert [each.uri for each in listed] == ["godocent:/doc/example.com/app", TEA]
        (template,) = (await client.list_resource_templates()).resource_templates
        assert template.uri_template == "godocent:/doc/{+target}"
        assert "steeps the leaves" in await text_of(client, TEA)
        assert "uses bags" in await text_of(client, f"{TEA}@v1.1.0")
        for uri, code in [(f"{TEA}/pot", "NOT_FOUND"), ("file:///go.mod", "INVALID_INPUT")]:
            with pytest.raises(MCPError, match=code):
                await client.read_resource(uri)


async def test_a_listener_hears_of_a_new_pin_and_of_a_new_release(world):
    made = world(TWO_TEAS, GODOCENT_CACHE_TTL="1")
    made.serve()
    async with (
        mcp_client(made) as client,
        client.listen(resource_subscriptions=[TEA, "godocent:/doc/fmt"]) as events,
        asyncio.timeout(60),
    ):
        upgrade(made)
        assert (await anext(events)).uri == TEA
        assert "uses bags" in await text_of(client, TEA)
        made.publish("example.com/tea", "v1.2.0", {"tea.go": "package tea\n"})
        assert (await anext(events)).uri == TEA


@pytest.mark.filterwarnings("ignore:resources/")
async def test_an_older_client_subscribes(world):
    made, heard = world(TWO_TEAS), asyncio.Queue()
    async with mcp_client(made, mode="legacy", message_handler=heard.put) as client:
        await client.subscribe_resource(TEA)
        upgrade(made)
        notice = await asyncio.wait_for(heard.get(), 60)
        assert isinstance(notice, types.ResourceUpdatedNotification)
        assert notice.params.uri == TEA
        await client.unsubscribe_resource(TEA)
