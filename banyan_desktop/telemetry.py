"""OpenTelemetry traces and metrics, off unless an endpoint is set.

Only an operation's fixed name, its time and the type of any error leave the process: never an argument, a result or
a message. The providers are not made global, so that no library adds spans of its own, which could hold prompts.
"""

import inspect
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from banyan_desktop import __version__

if TYPE_CHECKING:
    from opentelemetry.metrics import Histogram
    from opentelemetry.trace import Tracer

ENDPOINT_VARIABLE = "OTEL_EXPORTER_OTLP_ENDPOINT"
_EXPORT_SECONDS = 3
_BUCKETS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 120, 600, 3600)

Operation = TypeVar("Operation", bound=Callable[..., Any])


def traced(name: str) -> Callable[[Operation], Operation]:
    def decorate(operation: Operation) -> Operation:
        @wraps(operation)
        def call(*arguments: Any, **options: Any) -> Any:
            with _span(name):
                return operation(*arguments, **options)

        @wraps(operation)
        async def call_async(*arguments: Any, **options: Any) -> Any:
            with _span(name):
                return await operation(*arguments, **options)

        if not os.environ.get(ENDPOINT_VARIABLE):
            return operation
        return cast(Operation, call_async if inspect.iscoroutinefunction(operation) else call)

    return decorate


@contextmanager
def _span(name: str) -> Iterator[None]:
    tracer, durations = _instruments()
    facts, started = {"operation": name}, time.perf_counter()
    with tracer.start_as_current_span(name, record_exception=False, set_status_on_exception=False) as span:
        try:
            yield
        except Exception as error:
            from opentelemetry.trace import StatusCode

            facts["error.type"] = type(error).__name__
            span.set_status(StatusCode.ERROR)
            raise
        finally:
            span.set_attributes(facts)
            durations.record(time.perf_counter() - started, facts)


@cache
def _instruments() -> tuple["Tracer", "Histogram"]:
    """Sets up tracing and metrics. Each provider sends what is left when the process ends."""
    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    service = os.environ.get("OTEL_SERVICE_NAME") or "banyan-desktop"
    resource = Resource.create({"service.name": service, "service.version": __version__})
    traces = TracerProvider(resource=resource)
    traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=_EXPORT_SECONDS)))
    meters = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter(timeout=_EXPORT_SECONDS))], resource)
    durations = meters.get_meter("banyan").create_histogram(
        "banyan.operation.duration", "s", explicit_bucket_boundaries_advisory=_BUCKETS
    )
    return traces.get_tracer("banyan"), durations
