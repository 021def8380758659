from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager

from grpclib import GRPCError, Status
from grpclib.client import Channel

from andes.rpc.client import calling, channel_to
from andes.runtime.faults import Mistake
from andes_contracts.rpc.andes.inspection import v1


class Inspector:
    def __init__(self, channels: Mapping[str, Channel]) -> None:
        self.inventory = v1.InventoryInspectionServiceStub(channels["inventory"])
        self.orders = v1.OrdersInspectionServiceStub(channels["orders"])
        self.payments = v1.PaymentsInspectionServiceStub(channels["payments"])
        # One for each process, which answers for all that it hosts.
        self.queues = [v1.QueueInspectionServiceStub(channel) for channel in dict.fromkeys(channels.values())]

    async def dead_letters(self) -> list[v1.DeadLetter]:
        with calling("the layer"):
            return [d for queue in self.queues async for d in queue.list_dead_letters(v1.ListDeadLettersRequest())]

    async def replay_dead_letter(self, service: str, number: int, *, discard: bool) -> str | None:
        """Returns the reason if it fails again."""
        for queue in self.queues:
            try:
                with calling("the layer"):
                    return (
                        await queue.replay_dead_letter(v1.ReplayDeadLetterRequest(service, number, discard))
                    ).failure
            except GRPCError as error:
                if error.status is not Status.NOT_FOUND:
                    raise
        raise Mistake(f"{service} has no dead letter {number}.")


@contextmanager
def inspecting(addresses: Mapping[str, str], secret: str) -> Iterator[Inspector]:
    with ExitStack() as stack:
        channels = {
            address: stack.enter_context(closing(channel_to(address, secret))) for address in set(addresses.values())
        }
        yield Inspector({service: channels[address] for service, address in addresses.items()})
