import re

from playwright.sync_api import expect


def test_more_like_this_is_refined_by_thumbs(visit, archive):
    page = visit(archive, "watch/1?t=2")
    page.get_by_role("button", name=re.compile("More like this")).press("Enter")
    shots = page.get_by_role("list", name="Similar shots").get_by_role("listitem")
    expect(shots.first.locator(".region").first).to_be_visible()
    count = shots.count()
    page.get_by_role("button", name=re.compile("^Less like")).last.press("Enter")
    expect(shots).to_have_count(count - 1)
    page.get_by_role("button", name=re.compile("^More like")).first.press("Enter")
    expect(shots).to_have_count(count - 2)
    expect(page).to_have_url(re.compile("like=.*like=.*unlike="))


def test_an_example_over_http_is_never_a_path(client, sample):
    assert client.get("/api/similar", params={"like": f"{sample[0]}@2"}).status_code == 422
    assert "not in the archive" in client.get("/api/similar?like=7@2").json()["detail"]
