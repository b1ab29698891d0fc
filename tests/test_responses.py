"""Responses of Scrapy, requests and httpx as documents. They are built here, and nothing is fetched."""

import pickle
from io import BytesIO

import httpx
import pytest
import requests
from scrapy.http import HtmlResponse, Response

from suchas import Example, SuchasError, learn
from suchas.io.documents import address_of, document_of, read_text

ADDRESS = "https://shop.example/a/1"


def of_requests(body, content_type):
    response = requests.Response()
    response.raw, response.url, response.status_code = BytesIO(body), ADDRESS, 200
    response.headers["Content-Type"] = content_type
    response.encoding = requests.utils.get_encoding_from_headers(response.headers)
    return response


def of_httpx(body, content_type):
    request = httpx.Request("GET", ADDRESS)
    return httpx.Response(200, content=body, headers={"Content-Type": content_type}, request=request)


def of_scrapy(body, content_type):
    return HtmlResponse(ADDRESS, body=body, headers={"Content-Type": content_type})


def of_scrapy_as_bytes(body, content_type):
    return Response(ADDRESS, body=body, headers={"Content-Type": content_type})


@pytest.fixture(scope="module")
def titles():
    return learn([Example(f"<html><h1>{name}</h1><p>x", {"title": name}) for name in ("Ann", "Bob")])


@pytest.mark.parametrize("response", [of_requests, of_httpx, of_scrapy, of_scrapy_as_bytes])
@pytest.mark.parametrize(
    ("content_type", "declaration", "encoding"),
    [
        ("text/html; charset=koi8-r", "<meta charset=utf-8>", "koi8-r"),
        ("text/html", "<meta charset=koi8-r>", "koi8-r"),
        ("text/html", "", "utf-8"),
        ("text/html; charset=nonsense", "", "utf-8"),
    ],
)
def test_the_declared_charset_counts(titles, response, content_type, declaration, encoding):
    page = response(f"<html>{declaration}<h1>Чай</h1><p>x".encode(encoding), content_type)
    assert titles.values(page) == {"title": ["Чай"]}
    assert [match.value for [match] in titles.extract_many([page])] == ["Чай"]
    assert address_of(pickle.loads(pickle.dumps(document_of(page)))) == ADDRESS


def test_an_encoding_that_the_program_set_counts():
    response = of_requests("Чай".encode("koi8-r"), "text/plain; charset=utf-8")
    response.encoding = "koi8-r"
    assert read_text(document_of(response)) == "Чай"


def test_responses_are_examples_and_unlabelled_documents():
    pages = [of_httpx(f"<div><b>{name}</b> x</div>".encode(), "text/html") for name in ("Ann", "Bob", "Eve")]
    extractor = learn(
        [Example(pages[0], {"name": "Ann"}), Example(pages[1], {"name": "Bob"})], documents=pages
    )
    assert (extractor.format, extractor.values(pages[2])) == ("html", {"name": ["Eve"]})


def test_a_response_without_a_request_or_a_body(titles):
    assert titles.values(httpx.Response(200, html="<h1>Eve</h1><p>x")) == {"title": ["Eve"]}
    with pytest.raises(SuchasError, match="not at hand"):
        titles.values(httpx.Response(200, content=iter([b"<h1>"])))
