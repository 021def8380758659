# Generated from specs/ by `nox -s generate`. Do not edit.
"""The error table."""

from enum import StrEnum


class Code(StrEnum):
    VALIDATION_ERROR = "VALIDATION_ERROR"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    INSUFFICIENT_SCOPE = "INSUFFICIENT_SCOPE"
    ACCESS_DENIED = "ACCESS_DENIED"
    SECOND_PERSON_NEEDED = "SECOND_PERSON_NEEDED"
    CHANNEL_NOT_ALLOWED = "CHANNEL_NOT_ALLOWED"
    NOT_FOUND = "NOT_FOUND"
    METHOD_NOT_ALLOWED = "METHOD_NOT_ALLOWED"
    INSUFFICIENT_STOCK = "INSUFFICIENT_STOCK"
    EXTERNAL_ORDER_CONFLICT = "EXTERNAL_ORDER_CONFLICT"
    HOLD_ALREADY_USED = "HOLD_ALREADY_USED"
    TOO_MANY_HOLDS = "TOO_MANY_HOLDS"
    REQUEST_IN_PROGRESS = "REQUEST_IN_PROGRESS"
    INVALID_STATE = "INVALID_STATE"
    NO_ACTIVE_FLOW = "NO_ACTIVE_FLOW"
    TOO_MANY_SUBSCRIPTIONS = "TOO_MANY_SUBSCRIPTIONS"
    SUBSCRIPTION_DISABLED = "SUBSCRIPTION_DISABLED"
    REVISION_MISMATCH = "REVISION_MISMATCH"
    PAYLOAD_TOO_LARGE = "PAYLOAD_TOO_LARGE"
    UNSUPPORTED_MEDIA_TYPE = "UNSUPPORTED_MEDIA_TYPE"
    UNKNOWN_SKU = "UNKNOWN_SKU"
    UNKNOWN_STORE = "UNKNOWN_STORE"
    UNKNOWN_HOLD = "UNKNOWN_HOLD"
    PRICE_MISMATCH = "PRICE_MISMATCH"
    IDEMPOTENCY_KEY_REUSED = "IDEMPOTENCY_KEY_REUSED"
    INVALID_FLOW = "INVALID_FLOW"
    DOCUMENT_NOT_ACCEPTED = "DOCUMENT_NOT_ACCEPTED"
    PRECONDITION_REQUIRED = "PRECONDITION_REQUIRED"
    RATE_LIMITED = "RATE_LIMITED"
    INTERNAL_ERROR = "INTERNAL_ERROR"
    DEPENDENCY_UNAVAILABLE = "DEPENDENCY_UNAVAILABLE"


class FieldCode(StrEnum):
    REQUIRED = "REQUIRED"
    UNKNOWN_FIELD = "UNKNOWN_FIELD"
    REPEATED = "REPEATED"
    WRONG_TYPE = "WRONG_TYPE"
    WRONG_FORMAT = "WRONG_FORMAT"
    NOT_AN_OPTION = "NOT_AN_OPTION"
    TOO_SMALL = "TOO_SMALL"
    TOO_LARGE = "TOO_LARGE"
    TOO_SHORT = "TOO_SHORT"
    TOO_LONG = "TOO_LONG"
    INVALID = "INVALID"
    MALFORMED_HTTP = "MALFORMED_HTTP"
    MALFORMED_JSON = "MALFORMED_JSON"
    DUPLICATE_KEY = "DUPLICATE_KEY"
    FORBIDDEN_CHARACTER = "FORBIDDEN_CHARACTER"
    TOO_DEEP = "TOO_DEEP"
    NUMBER_TOO_LONG = "NUMBER_TOO_LONG"
    CARD_NUMBER = "CARD_NUMBER"
    NOT_PRINTABLE = "NOT_PRINTABLE"
    UNKNOWN_CURRENCY = "UNKNOWN_CURRENCY"
    TOO_MANY_DECIMALS = "TOO_MANY_DECIMALS"
    TOTAL_MISMATCH = "TOTAL_MISMATCH"
    MORE_THAN_THE_PRICE = "MORE_THAN_THE_PRICE"
    NOT_FOR_THIS_MODE = "NOT_FOR_THIS_MODE"
    OMS_CANNOT_COLLECT = "OMS_CANNOT_COLLECT"
    NOT_AT_THIS_GATEWAY = "NOT_AT_THIS_GATEWAY"
    UNKNOWN_DETAIL = "UNKNOWN_DETAIL"
    WRONG_DETAIL = "WRONG_DETAIL"
    BELOW_GATEWAY_MINIMUM = "BELOW_GATEWAY_MINIMUM"
    TOO_PRECISE_FOR_GATEWAY = "TOO_PRECISE_FOR_GATEWAY"
    ONE_OF_TWO = "ONE_OF_TWO"
    NOT_LATER = "NOT_LATER"
    REFUSED = "REFUSED"
    PREPAID_NOT_ALLOWED = "PREPAID_NOT_ALLOWED"
    NOT_ALLOWED = "NOT_ALLOWED"
    CANNOT_CHANGE = "CANNOT_CHANGE"
    NO_SUCH_DOCUMENT = "NO_SUCH_DOCUMENT"
    URL_NOT_ALLOWED = "URL_NOT_ALLOWED"
    BAD_SIGNATURE = "BAD_SIGNATURE"
    UNKNOWN_SKU = "UNKNOWN_SKU"
    UNKNOWN_STORE = "UNKNOWN_STORE"
    UNKNOWN_HOLD = "UNKNOWN_HOLD"
    HOLD_ALREADY_USED = "HOLD_ALREADY_USED"
    HOLD_HAS_ENDED = "HOLD_HAS_ENDED"
    PRICE_MISMATCH = "PRICE_MISMATCH"
    DISCOUNT_NOT_ALLOWED = "DISCOUNT_NOT_ALLOWED"
    INSUFFICIENT_STOCK = "INSUFFICIENT_STOCK"


STATUS: dict[Code, int] = {
    Code.VALIDATION_ERROR: 400,
    Code.UNAUTHENTICATED: 401,
    Code.INSUFFICIENT_SCOPE: 403,
    Code.ACCESS_DENIED: 403,
    Code.SECOND_PERSON_NEEDED: 403,
    Code.CHANNEL_NOT_ALLOWED: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.INSUFFICIENT_STOCK: 409,
    Code.EXTERNAL_ORDER_CONFLICT: 409,
    Code.HOLD_ALREADY_USED: 409,
    Code.TOO_MANY_HOLDS: 409,
    Code.REQUEST_IN_PROGRESS: 409,
    Code.INVALID_STATE: 409,
    Code.NO_ACTIVE_FLOW: 409,
    Code.TOO_MANY_SUBSCRIPTIONS: 409,
    Code.SUBSCRIPTION_DISABLED: 409,
    Code.REVISION_MISMATCH: 412,
    Code.PAYLOAD_TOO_LARGE: 413,
    Code.UNSUPPORTED_MEDIA_TYPE: 415,
    Code.UNKNOWN_SKU: 422,
    Code.UNKNOWN_STORE: 422,
    Code.UNKNOWN_HOLD: 422,
    Code.PRICE_MISMATCH: 422,
    Code.IDEMPOTENCY_KEY_REUSED: 422,
    Code.INVALID_FLOW: 422,
    Code.DOCUMENT_NOT_ACCEPTED: 422,
    Code.PRECONDITION_REQUIRED: 428,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL_ERROR: 500,
    Code.DEPENDENCY_UNAVAILABLE: 503,
}

TITLE_AND_DETAIL: dict[str, dict[Code, tuple[str, str]]] = {
    "en": {
        Code.VALIDATION_ERROR: ('The request is not valid', 'The body or parameters break the contract. `errors` names each field.'),
        Code.UNAUTHENTICATED: ('Authentication is needed', 'The token is missing, expired or invalid. Get a new one and try again.'),
        Code.INSUFFICIENT_SCOPE: ('A scope is missing', 'The token lacks the scope that this route needs.'),
        Code.ACCESS_DENIED: ('A role is missing', 'This is for staff, and needs a role that the token lacks.'),
        Code.SECOND_PERSON_NEEDED: ('Someone else must do this', 'You started this request, and its flow asks for a second person at this step.'),
        Code.CHANNEL_NOT_ALLOWED: ('Not allowed for this partner', 'The channel, store or payment mode is not one of yours.'),
        Code.NOT_FOUND: ('Not found', 'There is no such resource.'),
        Code.METHOD_NOT_ALLOWED: ('Method not allowed', 'This route does not take that method. `Allow` lists those that it takes.'),
        Code.INSUFFICIENT_STOCK: ('Not enough stock', 'Nothing was reserved. `errors` gives what is available for each short line.'),
        Code.EXTERNAL_ORDER_CONFLICT: ('That order id is taken', 'This externalOrderId belongs to an order with another channel, store, goods or total, or whose payment was declined.'),
        Code.HOLD_ALREADY_USED: ('The hold has been used', 'Another order has taken this hold over. Nothing was reserved.'),
        Code.TOO_MANY_HOLDS: ('Too many holds', 'The channel has as many open holds as it may have.'),
        Code.REQUEST_IN_PROGRESS: ('The request is still running', 'An earlier request for this has not finished. Retry with the same key.'),
        Code.INVALID_STATE: ('Not possible now', 'The state of this resource does not allow it.'),
        Code.NO_ACTIVE_FLOW: ('This type takes no requests now', 'The request type is disabled, or has no active flow.'),
        Code.TOO_MANY_SUBSCRIPTIONS: ('Too many subscriptions', 'A partner may have 20. Delete one first.'),
        Code.SUBSCRIPTION_DISABLED: ('The subscription is disabled', 'Its endpoint answered 410. Recover it to enable it again.'),
        Code.REVISION_MISMATCH: ('It has changed meanwhile', 'If-Match does not hold the current ETag. Nothing was changed.'),
        Code.PAYLOAD_TOO_LARGE: ('The body is too large', "The body is over this route's limit."),
        Code.UNSUPPORTED_MEDIA_TYPE: ('The body is not JSON', 'Send the body with Content-Type: application/json.'),
        Code.UNKNOWN_SKU: ('Unknown SKU', 'A SKU does not exist or is not sold in this channel. `errors` names each line.'),
        Code.UNKNOWN_STORE: ('Unknown store', 'There is no such location. `errors` names the field.'),
        Code.UNKNOWN_HOLD: ('Unknown hold', 'You have no hold with this id. Nothing was reserved.'),
        Code.PRICE_MISMATCH: ('The price is not accepted', 'A price, currency or discount is not accepted. `errors` gives the current price.'),
        Code.IDEMPOTENCY_KEY_REUSED: ('The key was used before', 'This Idempotency-Key came with another body. Use a new key for a new request.'),
        Code.INVALID_FLOW: ('The flow is not valid', "It was not published. `errors` is the validator's report."),
        Code.DOCUMENT_NOT_ACCEPTED: ('The document is not accepted', 'It is not a kind of file that the task takes, or the request has too many.'),
        Code.PRECONDITION_REQUIRED: ('If-Match is missing', 'Send the ETag that you last read as If-Match.'),
        Code.RATE_LIMITED: ('The quota is spent', 'Wait for the seconds in Retry-After.'),
        Code.INTERNAL_ERROR: ('Internal error', 'Something unforeseen happened. It is safe to retry with the same key.'),
        Code.DEPENDENCY_UNAVAILABLE: ('Temporarily unavailable', 'The layer cannot answer safely now. Retry with the same key.'),
    },
    "es": {
        Code.VALIDATION_ERROR: ('La solicitud no es válida', 'El cuerpo o los parámetros incumplen el contrato. `errors` indica cada campo.'),
        Code.UNAUTHENTICATED: ('Se requiere autenticación', 'El token falta, venció o no es válido. Obtenga uno nuevo y reintente.'),
        Code.INSUFFICIENT_SCOPE: ('Falta un permiso', 'El token no tiene el permiso que exige esta ruta.'),
        Code.ACCESS_DENIED: ('Falta un rol', 'Esto es para el personal, y exige un rol que el token no tiene.'),
        Code.SECOND_PERSON_NEEDED: ('Otra persona debe hacerlo', 'Usted inició esta solicitud, y su flujo exige una segunda persona en este paso.'),
        Code.CHANNEL_NOT_ALLOWED: ('No permitido para este socio', 'El canal, la tienda o el modo de pago no es uno de los suyos.'),
        Code.NOT_FOUND: ('No encontrado', 'El recurso no existe.'),
        Code.METHOD_NOT_ALLOWED: ('Método no permitido', 'Esta ruta no admite ese método. `Allow` indica los que admite.'),
        Code.INSUFFICIENT_STOCK: ('Existencias insuficientes', 'No se reservó nada. `errors` indica lo disponible para cada línea afectada.'),
        Code.EXTERNAL_ORDER_CONFLICT: ('Ese pedido ya existe', 'Este externalOrderId es de un pedido con otro canal, tienda, artículos o total, o cuyo pago fue rechazado.'),
        Code.HOLD_ALREADY_USED: ('La reserva ya se usó', 'Otro pedido tomó esta reserva. No se reservó nada.'),
        Code.TOO_MANY_HOLDS: ('Demasiadas reservas', 'El canal tiene todas las reservas abiertas que se le permiten.'),
        Code.REQUEST_IN_PROGRESS: ('La solicitud sigue en curso', 'Una solicitud anterior no ha terminado. Reintente con la misma clave.'),
        Code.INVALID_STATE: ('No es posible ahora', 'El estado de este recurso no lo permite.'),
        Code.NO_ACTIVE_FLOW: ('Este tipo no admite solicitudes ahora', 'El tipo de solicitud está desactivado o no tiene un flujo activo.'),
        Code.TOO_MANY_SUBSCRIPTIONS: ('Demasiadas suscripciones', 'Un socio puede tener 20. Elimine una primero.'),
        Code.SUBSCRIPTION_DISABLED: ('La suscripción está desactivada', 'Su destino respondió 410. Recupérela para activarla de nuevo.'),
        Code.REVISION_MISMATCH: ('Cambió entretanto', 'If-Match no contiene el ETag vigente. No se cambió nada.'),
        Code.PAYLOAD_TOO_LARGE: ('El cuerpo es demasiado grande', 'El cuerpo supera el límite de esta ruta.'),
        Code.UNSUPPORTED_MEDIA_TYPE: ('El cuerpo no es JSON', 'Envíe el cuerpo con Content-Type: application/json.'),
        Code.UNKNOWN_SKU: ('SKU desconocido', 'Un SKU no existe o no se vende en este canal. `errors` indica cada línea.'),
        Code.UNKNOWN_STORE: ('Tienda desconocida', 'La ubicación no existe. `errors` indica el campo.'),
        Code.UNKNOWN_HOLD: ('Reserva desconocida', 'Usted no tiene una reserva con este id. No se reservó nada.'),
        Code.PRICE_MISMATCH: ('El precio no se acepta', 'No se acepta un precio, moneda o descuento. `errors` indica el precio vigente.'),
        Code.IDEMPOTENCY_KEY_REUSED: ('La clave ya se usó', 'Esta Idempotency-Key llegó con otro cuerpo. Use una clave nueva para otra solicitud.'),
        Code.INVALID_FLOW: ('El flujo no es válido', 'No se publicó. `errors` es el informe del validador.'),
        Code.DOCUMENT_NOT_ACCEPTED: ('El documento no se acepta', 'No es un tipo de archivo que la tarea admita, o la solicitud ya tiene demasiados.'),
        Code.PRECONDITION_REQUIRED: ('Falta If-Match', 'Envíe en If-Match el último ETag que leyó.'),
        Code.RATE_LIMITED: ('Se agotó la cuota', 'Espere los segundos que indica Retry-After.'),
        Code.INTERNAL_ERROR: ('Error interno', 'Ocurrió algo imprevisto. Puede reintentar con la misma clave.'),
        Code.DEPENDENCY_UNAVAILABLE: ('No disponible por ahora', 'La capa no puede responder con seguridad. Reintente con la misma clave.'),
    },
}

FIELD_MESSAGE: dict[str, dict[FieldCode, str]] = {
    "en": {
        FieldCode.REQUIRED: 'This is required.',
        FieldCode.UNKNOWN_FIELD: 'The contract has no such field.',
        FieldCode.REPEATED: 'This may be given only once.',
        FieldCode.WRONG_TYPE: 'This must be of type {expected}.',
        FieldCode.WRONG_FORMAT: 'This must be {expected}.',
        FieldCode.NOT_AN_OPTION: 'This must be one of: {expected}.',
        FieldCode.TOO_SMALL: 'The minimum is {limit}.',
        FieldCode.TOO_LARGE: 'The maximum is {limit}.',
        FieldCode.TOO_SHORT: 'The minimum length is {limit}.',
        FieldCode.TOO_LONG: 'The maximum length is {limit}.',
        FieldCode.INVALID: 'This value is not valid.',
        FieldCode.MALFORMED_HTTP: 'This is not well-formed HTTP.',
        FieldCode.MALFORMED_JSON: 'The body is not well-formed JSON in UTF-8.',
        FieldCode.DUPLICATE_KEY: 'An object repeats a key.',
        FieldCode.FORBIDDEN_CHARACTER: 'Text may not hold NUL or a lone surrogate.',
        FieldCode.TOO_DEEP: 'JSON may not nest past 64 levels.',
        FieldCode.NUMBER_TOO_LONG: 'A number has 38 digits or more.',
        FieldCode.CARD_NUMBER: "This seems to hold a card number. Never send one; send the gateway's token as payment.token.",
        FieldCode.NOT_PRINTABLE: "This must be printable text in Unicode's NFC form, with no invisible character and no space at either end.",
        FieldCode.UNKNOWN_CURRENCY: 'This is not an ISO 4217 currency.',
        FieldCode.TOO_MANY_DECIMALS: 'The currency has {limit} decimals.',
        FieldCode.TOTAL_MISMATCH: 'This must equal the lines, less their discounts, plus charges, plus tax where it is not included, less what is prepaid.',
        FieldCode.MORE_THAN_THE_PRICE: 'This is more than the amount that it is part of.',
        FieldCode.NOT_FOR_THIS_MODE: 'This payment mode does not take it.',
        FieldCode.OMS_CANNOT_COLLECT: "The retailer's OMS cannot collect payment on delivery.",
        FieldCode.NOT_AT_THIS_GATEWAY: "This channel's gateway does not take it with this payment method.",
        FieldCode.UNKNOWN_DETAIL: "With this payment method, this channel's gateway takes only these details: {expected}.",
        FieldCode.WRONG_DETAIL: "This channel's gateway needs {expected}.",
        FieldCode.BELOW_GATEWAY_MINIMUM: "With this payment method, this channel's gateway takes no amount below {limit}.",
        FieldCode.TOO_PRECISE_FOR_GATEWAY: "With this payment method, this channel's gateway takes only amounts that have {limit} decimals.",
        FieldCode.ONE_OF_TWO: 'Give either this or {other}.',
        FieldCode.NOT_LATER: 'This must be later than {other}.',
        FieldCode.REFUSED: 'Refused: {reason}.',
        FieldCode.PREPAID_NOT_ALLOWED: 'To send what was prepaid, your token needs the payment mode EXTERNAL.',
        FieldCode.NOT_ALLOWED: 'This is not one of yours.',
        FieldCode.CANNOT_CHANGE: 'This cannot be changed.',
        FieldCode.NO_SUCH_DOCUMENT: 'This is not a document that was uploaded for this task.',
        FieldCode.URL_NOT_ALLOWED: 'This must be an HTTPS URL of a public host, with no user name or password.',
        FieldCode.BAD_SIGNATURE: 'The signature is wrong or too old.',
        FieldCode.UNKNOWN_SKU: 'This SKU is not sold in this channel.',
        FieldCode.UNKNOWN_STORE: 'There is no such location.',
        FieldCode.UNKNOWN_HOLD: 'This is not a hold of yours.',
        FieldCode.HOLD_ALREADY_USED: 'Another order has taken this hold over.',
        FieldCode.HOLD_HAS_ENDED: 'This hold has expired, or an order has taken it over.',
        FieldCode.PRICE_MISMATCH: 'The current price is {unitPrice} {currency}, version {priceVersion}.',
        FieldCode.DISCOUNT_NOT_ALLOWED: 'This channel allows a discount of at most {limit}% of the line.',
        FieldCode.INSUFFICIENT_STOCK: 'Available: {available}.',
    },
    "es": {
        FieldCode.REQUIRED: 'Este dato es obligatorio.',
        FieldCode.UNKNOWN_FIELD: 'El contrato no tiene este campo.',
        FieldCode.REPEATED: 'Solo puede indicarse una vez.',
        FieldCode.WRONG_TYPE: 'Debe ser de tipo {expected}.',
        FieldCode.WRONG_FORMAT: 'Debe ser {expected}.',
        FieldCode.NOT_AN_OPTION: 'Debe ser uno de estos valores: {expected}.',
        FieldCode.TOO_SMALL: 'El mínimo es {limit}.',
        FieldCode.TOO_LARGE: 'El máximo es {limit}.',
        FieldCode.TOO_SHORT: 'La longitud mínima es {limit}.',
        FieldCode.TOO_LONG: 'La longitud máxima es {limit}.',
        FieldCode.INVALID: 'Este valor no es válido.',
        FieldCode.MALFORMED_HTTP: 'No es HTTP bien formado.',
        FieldCode.MALFORMED_JSON: 'El cuerpo no es JSON bien formado en UTF-8.',
        FieldCode.DUPLICATE_KEY: 'Un objeto repite una clave.',
        FieldCode.FORBIDDEN_CHARACTER: 'El texto no admite NUL ni sustitutos sueltos.',
        FieldCode.TOO_DEEP: 'El JSON no puede anidar más de 64 niveles.',
        FieldCode.NUMBER_TOO_LONG: 'Un número tiene 38 dígitos o más.',
        FieldCode.CARD_NUMBER: 'Parece contener un número de tarjeta. No lo envíe nunca; envíe el token de la pasarela en payment.token.',
        FieldCode.NOT_PRINTABLE: 'Debe ser texto imprimible en la forma NFC de Unicode, sin caracteres invisibles ni espacios en los extremos.',
        FieldCode.UNKNOWN_CURRENCY: 'No es una moneda ISO 4217.',
        FieldCode.TOO_MANY_DECIMALS: 'La moneda tiene {limit} decimales.',
        FieldCode.TOTAL_MISMATCH: 'Debe ser igual a las líneas, menos sus descuentos, más los cargos, más el impuesto si no está incluido, menos lo prepagado.',
        FieldCode.MORE_THAN_THE_PRICE: 'Supera el importe del que forma parte.',
        FieldCode.NOT_FOR_THIS_MODE: 'Este modo de pago no lo admite.',
        FieldCode.OMS_CANNOT_COLLECT: 'El OMS del comercio no puede cobrar contra entrega.',
        FieldCode.NOT_AT_THIS_GATEWAY: 'La pasarela de este canal no lo admite con este medio de pago.',
        FieldCode.UNKNOWN_DETAIL: 'Con este medio de pago, la pasarela de este canal solo admite estos datos: {expected}.',
        FieldCode.WRONG_DETAIL: 'La pasarela de este canal exige otro formato: {expected}.',
        FieldCode.BELOW_GATEWAY_MINIMUM: 'Con este medio de pago, la pasarela de este canal no admite importes menores que {limit}.',
        FieldCode.TOO_PRECISE_FOR_GATEWAY: 'Con este medio de pago, la pasarela de este canal solo admite importes con {limit} decimales.',
        FieldCode.ONE_OF_TWO: 'Indique este dato o {other}, y solo uno.',
        FieldCode.NOT_LATER: 'Debe ser posterior a {other}.',
        FieldCode.REFUSED: 'Rechazado: {reason}.',
        FieldCode.PREPAID_NOT_ALLOWED: 'Para enviar lo prepagado, su token necesita el modo de pago EXTERNAL.',
        FieldCode.NOT_ALLOWED: 'No es uno de los suyos.',
        FieldCode.CANNOT_CHANGE: 'No se puede cambiar.',
        FieldCode.NO_SUCH_DOCUMENT: 'No es un documento que se haya subido para esta tarea.',
        FieldCode.URL_NOT_ALLOWED: 'Debe ser una URL HTTPS de un servidor público, sin usuario ni contraseña.',
        FieldCode.BAD_SIGNATURE: 'La firma es incorrecta o demasiado antigua.',
        FieldCode.UNKNOWN_SKU: 'Este SKU no se vende en este canal.',
        FieldCode.UNKNOWN_STORE: 'Esta ubicación no existe.',
        FieldCode.UNKNOWN_HOLD: 'No es una reserva suya.',
        FieldCode.HOLD_ALREADY_USED: 'Otro pedido tomó esta reserva.',
        FieldCode.HOLD_HAS_ENDED: 'Esta reserva venció o la tomó un pedido.',
        FieldCode.PRICE_MISMATCH: 'El precio vigente es {unitPrice} {currency}, versión {priceVersion}.',
        FieldCode.DISCOUNT_NOT_ALLOWED: 'Este canal permite un descuento máximo del {limit}% de la línea.',
        FieldCode.INSUFFICIENT_STOCK: 'Disponible: {available}.',
    },
}

EXPECTED_FORMAT: dict[str, dict[str, str]] = {
    "en": {
        "amount": 'an amount such as "10.50", with no sign, up to 15 digits, and up to 4 decimals after a point',
        "coordinates": 'a latitude from -90 to 90 and a longitude from -180 to 180, such as 4.6014,-74.0721',
        "country": "a country's two capital letters, such as CO",
        "currency": "a currency's three capital letters, such as COP",
        "cursor": 'the nextCursor of an earlier page',
        "date": 'a date such as 2026-11-10',
        "date-time": 'a date and time with its offset, such as 2026-11-10T18:04:11Z',
        "decimal": 'a decimal number as text, such as "10.50"',
        "duration": 'a duration such as PT15M',
        "last-day": 'a day that is not before the first day',
        "time-zone": 'a time zone such as America/Bogota',
        "email": 'an email address',
        "hostname": 'a host name',
        "identifier": '1 to 64 ASCII letters, digits, dots, underscores, colons or hyphens, the first a letter or digit',
        "ipv4": 'an IPv4 address',
        "ipv6": 'an IPv6 address',
        "key": '1 to 64 lower-case letters, digits or hyphens, the first a letter',
        "one-line": 'text with no line break or control character',
        "order-id": "an order's id such as ord_01JC8ZB7Q2X9",
        "hold-id": "a hold's id such as hold_01JC8ZA4M7TQ",
        "pattern": 'text in the form that this field asks for',
        "phone": 'a phone number',
        "printable": '1 to 128 printable characters, with no space at either end',
        "text": 'text with no NUL',
        "time": 'a time with its offset, such as 18:04:11Z',
        "token": "the gateway's token, of up to 255 printable ASCII characters",
        "uri": 'a URI',
        "url": 'a URL that starts with https:// or http://, in ASCII and with no space',
        "utf-8": 'percent-encoded UTF-8',
        "uuid": 'a UUID',
    },
    "es": {
        "amount": 'un importe como "10.50", sin signo, de hasta 15 dígitos y hasta 4 decimales tras un punto',
        "coordinates": 'una latitud de -90 a 90 y una longitud de -180 a 180, como 4.6014,-74.0721',
        "country": 'el código de dos mayúsculas de un país, como CO',
        "currency": 'el código de tres mayúsculas de una moneda, como COP',
        "cursor": 'el nextCursor de una página anterior',
        "date": 'una fecha como 2026-11-10',
        "date-time": 'una fecha y hora con su zona, como 2026-11-10T18:04:11Z',
        "decimal": 'un número decimal en texto, como "10.50"',
        "duration": 'una duración como PT15M',
        "last-day": 'un día que no sea anterior al primero',
        "time-zone": 'una zona horaria como America/Bogota',
        "email": 'una dirección de correo electrónico',
        "hostname": 'un nombre de servidor',
        "identifier": 'de 1 a 64 letras ASCII, dígitos, puntos, guiones, guiones bajos o dos puntos, y empezar por letra o dígito',
        "ipv4": 'una dirección IPv4',
        "ipv6": 'una dirección IPv6',
        "key": 'de 1 a 64 minúsculas, dígitos o guiones, y empezar por letra',
        "one-line": 'texto sin saltos de línea ni caracteres de control',
        "order-id": 'el id de un pedido como ord_01JC8ZB7Q2X9',
        "hold-id": 'el id de una reserva como hold_01JC8ZA4M7TQ',
        "pattern": 'texto con el formato que pide este campo',
        "phone": 'un número de teléfono',
        "printable": 'de 1 a 128 caracteres imprimibles, sin espacios en los extremos',
        "text": 'texto sin NUL',
        "time": 'una hora con su zona, como 18:04:11Z',
        "token": 'el token de la pasarela, de hasta 255 caracteres ASCII imprimibles',
        "uri": 'un URI',
        "url": 'una URL que empiece por https:// o http://, en ASCII y sin espacios',
        "utf-8": 'UTF-8 con codificación de porcentaje',
        "uuid": 'un UUID',
    },
}
