from urllib.parse import urlencode

import pytest

from daemons import wait_for
from pdfs import make_pdf

PAGES = (
    ["Brindle Ltd Sustainability Report 2023", "Our packaging is biodegradable.", "The café is open on Mondays."],
    ["We cut our carbon emissions by 40% against 2019.", "Two of our employees were killed in accidents at work."],
    ["Several workers were injured when a machine failed.", "Each depot counts its Tier 3 vans and files the forms."],
)


@pytest.fixture
def upload(client):
    """Reads a file as a job, and gives the job's id."""

    def send(data=None, *, password=None, **query):
        data = data or make_pdf(*PAGES, title="Brindle report", password=password)
        headers = {"X-Greenlens-Password": password} if password else {}
        id = client.post(f"/v1/jobs?{urlencode(query)}", data=data, headers=headers).json["id"]
        wait_for(lambda: client.get(f"/v1/jobs/{id}").json["state"] in ("done", "failed"))
        return id

    return send
