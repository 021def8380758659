"""The gRPC service through which flows changes an order's address. It is a call since no event may hold an address."""

from pydantic import TypeAdapter, ValidationError

from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Database, Transaction
from andes.platform.http.card_numbers import holds_card_number
from andes.services.orders.domain.decision import CommandRefused
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.requests import change_rules, flow_commands
from andes.services.orders.domain.requests.order_change import OrderChange
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.flow_commands import FlowCommandRepository
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga
from andes.shared.countries import DESTINATION_CODES
from andes.shared.oms_capabilities import OmsCapabilities
from andes_contracts.enums import CommandOutcome
from andes_contracts.models import Address
from andes_contracts.rpc.andes.orders import v1

_OBJECT = TypeAdapter(dict[str, object])
_REQUIRED = {"line1", "city", "country"}


class AddressChangeService(v1.AddressChangeServiceBase):
    def __init__(
        self,
        database: Database,
        orders: OrderRepository,
        commands: FlowCommandRepository,
        saga: Saga,
        keyring: Keyring,
        oms: OmsCapabilities,
    ) -> None:
        self._database = database
        self._orders = orders
        self._commands = commands
        self._saga = saga
        self._keyring = keyring
        self._oms = oms

    async def change_address(self, message: v1.ChangeAddressRequest) -> v1.AddressChange:
        try:
            async with self._database.transaction() as tx:
                change = await self._find_or_request(tx, message)
        except CommandRefused as refused:
            return v1.AddressChange(CommandOutcome.REFUSED, refused.args[0])
        if change.refusal:
            return v1.AddressChange(CommandOutcome.REFUSED, change.refusal)
        return v1.AddressChange(CommandOutcome.PENDING if change.is_open else CommandOutcome.DONE)

    async def _find_or_request(self, tx: Transaction, message: v1.ChangeAddressRequest) -> OrderChange:
        order, _ = (await self._orders.lock(tx, [message.order_id])).get(message.order_id, (None, None))
        if order is None or order.partner_id != message.partner_id:
            raise CommandRefused("ORDER_NOT_FOUND")
        change_id = flow_commands.action_of(message.command_id)
        if known := order.change(change_id):
            return known
        if not self._oms.change_address:
            raise CommandRefused("OMS_CANNOT_CHANGE_ADDRESS")
        address = _validated(message.address_json)
        step = Input(
            order.id,
            "ChangeRequested",
            lambda latest, now: change_rules.request(latest, OrderChange(change_id, now, {})),
        )
        await self._saga.decide(tx, [step])
        await self._keep(tx, order, change_id, address)
        changed = await self._orders.find_in_transaction(tx, order.id)
        change = changed.change(change_id) if changed else None
        assert change is not None
        return change

    async def _keep(self, tx: Transaction, order: Order, change_id: str, address: Address) -> None:
        """The address joins the order's personal data, and so is encrypted, rotated and erased with the rest."""
        encrypted = await self._commands.personal_data(tx, order.id)
        if encrypted is None:
            # Only a restore can have lost the personal data, since an order that can still change cannot be erased.
            raise CommandRefused("CUSTOMER_DATA_LOST")
        data = PersonalData.decrypt(encrypted, self._keyring, order.id).after(order.changes)
        data = data.with_new_address(change_id, address)
        await self._commands.replace_personal_data(tx, order.id, data.encrypt(self._keyring, order.id))


def _validated(address_json: str) -> Address:
    """A blank field counts as left out, the country must exist, and no field may hold a card number."""
    try:
        given = {name: value for name, value in _OBJECT.validate_json(address_json).items() if not _is_blank(value)}
        if not given.keys() >= _REQUIRED:
            raise CommandRefused("INCOMPLETE_ADDRESS")
        address = Address.model_validate(given, by_name=False)
    except ValidationError:
        # The error quotes the address, so it must not travel any further.
        raise CommandRefused("INVALID_ADDRESS") from None
    has_card_number = any(isinstance(value, str) and holds_card_number(value) for value in given.values())
    if has_card_number or (address.latitude is None) != (address.longitude is None):
        raise CommandRefused("INVALID_ADDRESS")
    if address.country not in DESTINATION_CODES:
        raise CommandRefused("UNKNOWN_COUNTRY")
    return address


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
