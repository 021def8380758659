"""An OpenTelemetry collector, as far as OTLP over HTTP goes."""

from types import SimpleNamespace

from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.waiting import eventually


class Collector:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.spans = []
        self.received = b""
        self._port = port

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/v1/traces", self._take)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _take(self, request):
        self.received += (body := await request.read())
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
            process = _plain(batch.resource.attributes)["service.name"]
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                ids = {"trace": span.trace_id.hex(), "id": span.span_id.hex(), "parent": span.parent_span_id.hex()}
                attributes = _plain(span.attributes)
                self.spans.append(SimpleNamespace(name=span.name, process=process, attributes=attributes, **ids))
        return web.Response(content_type="application/x-protobuf")

    async def way_to(self, traceparent, start="POST /v1/orders"):
        """The spans from a request down to the one that sent this header, once they have all arrived."""

        async def way():
            known, span_id, found = {span.id: span for span in self.spans}, traceparent.split("-")[2], []
            while span := known.get(span_id):
                found.insert(0, span)
                span_id = span.parent
            return found

        return await eventually(way, lambda found: found and found[0].name == start)


def _plain(attributes):
    return {item.key: getattr(item.value, item.value.WhichOneof("value")) for item in attributes}
