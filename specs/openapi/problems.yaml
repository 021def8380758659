# The error table. Texts may use {placeholders} that the layer fills, never with a submitted value.
x-problems:
  VALIDATION_ERROR:
    status: 400
    en: [The request is not valid, The body or parameters break the contract. `errors` names each field.]
    es: [La solicitud no es válida, El cuerpo o los parámetros incumplen el contrato. `errors` indica cada campo.]
    advice: >-
      Mend each field in `errors`. The key is not used up, so you can send the mended request with it.
  UNAUTHENTICATED:
    status: 401
    en: [Authentication is needed, 'The token is missing, expired or invalid. Get a new one and try again.']
    es: [Se requiere autenticación, 'El token falta, venció o no es válido. Obtenga uno nuevo y reintente.']
    advice: >-
      Get a new token and try once more. If that fails too, check that you use the token URL that the retailer gave you.
  INSUFFICIENT_SCOPE:
    status: 403
    en: [A scope is missing, The token lacks the scope that this route needs.]
    es: [Falta un permiso, El token no tiene el permiso que exige esta ruta.]
    advice: >-
      Ask the retailer for the scope that the reference gives for this route, then get a new token.
  ACCESS_DENIED:
    status: 403
    en: [A role is missing, 'This is for staff, and needs a role that the token lacks.']
    es: [Falta un rol, 'Esto es para el personal, y exige un rol que el token no tiene.']
    advice: >-
      Ask for one of the roles that the reference gives for this route, then get a new token. A partner's token never has one.
  SECOND_PERSON_NEEDED:
    status: 403
    en: [Someone else must do this, 'You started this request, and its flow asks for a second person at this step.']
    es: [Otra persona debe hacerlo, 'Usted inició esta solicitud, y su flujo exige una segunda persona en este paso.']
    advice: >-
      Leave it to a colleague who has the role. The task is in their list, and not in yours.
  CHANNEL_NOT_ALLOWED:
    status: 403
    en: [Not allowed for this partner, 'The channel, store or payment mode is not one of yours.']
    es: [No permitido para este socio, 'El canal, la tienda o el modo de pago no es uno de los suyos.']
    advice: >-
      `errors` names the field. Use a value that your token lists, or ask the retailer to add it.
  NOT_FOUND:
    status: 404
    en: [Not found, There is no such resource.]
    es: [No encontrado, El recurso no existe.]
    advice: >-
      Check the path and the id. What belongs to another partner is not found either.
  METHOD_NOT_ALLOWED:
    status: 405
    en: [Method not allowed, This route does not take that method. `Allow` lists those that it takes.]
    es: [Método no permitido, Esta ruta no admite ese método. `Allow` indica los que admite.]
    advice: >-
      Use one of the methods in the `Allow` header.
  INSUFFICIENT_STOCK:
    status: 409
    en: [Not enough stock, Nothing was reserved. `errors` gives what is available for each short line.]
    es: [Existencias insuficientes, No se reservó nada. `errors` indica lo disponible para cada línea afectada.]
    advice: >-
      Offer the customer what `available` says, and place the order with a new key. The same `externalOrderId` is fine.
  EXTERNAL_ORDER_CONFLICT:
    status: 409
    en: [That order id is taken, 'This externalOrderId belongs to an order with another channel, store, goods or total, or whose payment was declined.']
    es: [Ese pedido ya existe, 'Este externalOrderId es de un pedido con otro canal, tienda, artículos o total, o cuyo pago fue rechazado.']
    advice: >-
      Find the first order with `GET /v1/orders?externalOrderId=…`. A different order needs a different id.
  HOLD_ALREADY_USED:
    status: 409
    en: [The hold has been used, Another order has taken this hold over. Nothing was reserved.]
    es: [La reserva ya se usó, Otro pedido tomó esta reserva. No se reservó nada.]
    advice: >-
      A hold serves one order. Place this order with a new key, and with a new hold or none.
  TOO_MANY_HOLDS:
    status: 409
    en: [Too many holds, The channel has as many open holds as it may have.]
    es: [Demasiadas reservas, El canal tiene todas las reservas abiertas que se le permiten.]
    advice: >-
      Let the customer go on without a hold, and delete the holds of abandoned checkouts. The key is not used up.
  REQUEST_IN_PROGRESS:
    status: 409
    retry: true
    en: [The request is still running, An earlier request for this has not finished. Retry with the same key.]
    es: [La solicitud sigue en curso, Una solicitud anterior no ha terminado. Reintente con la misma clave.]
    advice: >-
      Wait for `Retry-After`. If the first request has died, a retry takes over within 10 seconds.
  INVALID_STATE:
    status: 409
    en: [Not possible now, The state of this resource does not allow it.]
    es: [No es posible ahora, El estado de este recurso no lo permite.]
    advice: >-
      Read the resource to see where it stands.
  NO_ACTIVE_FLOW:
    status: 409
    en: [This type takes no requests now, 'The request type is disabled, or has no active flow.']
    es: [Este tipo no admite solicitudes ahora, El tipo de solicitud está desactivado o no tiene un flujo activo.]
    advice: >-
      Ask the retailer to activate a flow for it. The key is not used up.
  TOO_MANY_SUBSCRIPTIONS:
    status: 409
    en: [Too many subscriptions, A partner may have 20. Delete one first.]
    es: [Demasiadas suscripciones, Un socio puede tener 20. Elimine una primero.]
    advice: >-
      List your subscriptions and delete one. A subscription can carry every event type.
  SUBSCRIPTION_DISABLED:
    status: 409
    en: [The subscription is disabled, Its endpoint answered 410. Recover it to enable it again.]
    es: [La suscripción está desactivada, Su destino respondió 410. Recupérela para activarla de nuevo.]
    advice: >-
      Mend the endpoint, then post to the subscription's `recover` route, which also sends what it missed.
  REVISION_MISMATCH:
    status: 412
    en: [It has changed meanwhile, If-Match does not hold the current ETag. Nothing was changed.]
    es: [Cambió entretanto, If-Match no contiene el ETag vigente. No se cambió nada.]
    advice: >-
      Read it again, see what the other change was, and send yours with the new `ETag`.
  PAYLOAD_TOO_LARGE:
    status: 413
    en: [The body is too large, The body is over this route's limit.]
    es: [El cuerpo es demasiado grande, El cuerpo supera el límite de esta ruta.]
    advice: >-
      Keep the body within 1 MiB. Leave out indentation, or split the order. A document's limit is its task's `maxBytes`.
  UNSUPPORTED_MEDIA_TYPE:
    status: 415
    en: [The body is not JSON, 'Send the body with Content-Type: application/json.']
    es: [El cuerpo no es JSON, 'Envíe el cuerpo con Content-Type: application/json.']
    advice: >-
      Set the header. `curl -d` sends a form's type unless told otherwise.
  UNKNOWN_SKU:
    status: 422
    en: [Unknown SKU, A SKU does not exist or is not sold in this channel. `errors` names each line.]
    es: [SKU desconocido, Un SKU no existe o no se vende en este canal. `errors` indica cada línea.]
    advice: >-
      Withdraw the listing, or check its letter case and leading zeros. Place the mended order with a new key.
  UNKNOWN_STORE:
    status: 422
    en: [Unknown store, There is no such location. `errors` names the field.]
    es: [Tienda desconocida, La ubicación no existe. `errors` indica el campo.]
    advice: >-
      Check its letter case, and compare it with `GET /v1/locations`. Place the mended order with a new key.
  UNKNOWN_HOLD:
    status: 422
    en: [Unknown hold, You have no hold with this id. Nothing was reserved.]
    es: [Reserva desconocida, Usted no tiene una reserva con este id. No se reservó nada.]
    advice: >-
      Place the order with a new key and no `holdId`. A hold is forgotten after 30 days.
  PRICE_MISMATCH:
    status: 422
    en: [The price is not accepted, 'A price, currency or discount is not accepted. `errors` gives the current price.']
    es: [El precio no se acepta, 'No se acepta un precio, moneda o descuento. `errors` indica el precio vigente.']
    advice: >-
      Show the customer the price in `errors`, and place the order at that price with a new key.
  IDEMPOTENCY_KEY_REUSED:
    status: 422
    en: [The key was used before, This Idempotency-Key came with another body. Use a new key for a new request.]
    es: [La clave ya se usó, Esta Idempotency-Key llegó con otro cuerpo. Use una clave nueva para otra solicitud.]
    advice: >-
      Make a new UUID for each new request, and change nothing in a retry.
  INVALID_FLOW:
    status: 422
    en: [The flow is not valid, It was not published. `errors` is the validator's report.]
    es: [El flujo no es válido, No se publicó. `errors` es el informe del validador.]
    advice: >-
      Mend what each `pointer` names. `andes flow validate` gives the same report with lines and columns.
  DOCUMENT_NOT_ACCEPTED:
    status: 422
    en: [The document is not accepted, 'It is not a kind of file that the task takes, or the request has too many.']
    es: [El documento no se acepta, 'No es un tipo de archivo que la tarea admita, o la solicitud ya tiene demasiados.']
    advice: >-
      Send the file's own bytes, not a form or base64. The task's `mediaTypes` lists the kinds that it takes.
  PRECONDITION_REQUIRED:
    status: 428
    en: [If-Match is missing, Send the ETag that you last read as If-Match.]
    es: [Falta If-Match, Envíe en If-Match el último ETag que leyó.]
    advice: >-
      Read the flow or the request type, and copy its `ETag` header.
  RATE_LIMITED:
    status: 429
    retry: true
    en: [The quota is spent, Wait for the seconds in Retry-After.]
    es: [Se agotó la cuota, Espere los segundos que indica Retry-After.]
    advice: >-
      Wait, and watch `RateLimit-Remaining`. The change feeds cost far fewer requests than asking SKU by SKU.
  INTERNAL_ERROR:
    status: 500
    retry: true
    en: [Internal error, Something unforeseen happened. It is safe to retry with the same key.]
    es: [Error interno, Ocurrió algo imprevisto. Puede reintentar con la misma clave.]
    advice: >-
      Retry with the same key. If it lasts, give the retailer the `correlationId`.
  DEPENDENCY_UNAVAILABLE:
    status: 503
    retry: true
    en: [Temporarily unavailable, The layer cannot answer safely now. Retry with the same key.]
    es: [No disponible por ahora, La capa no puede responder con seguridad. Reintente con la misma clave.]
    advice: >-
      Wait for `Retry-After`. The request may have taken effect, which is why the key must stay the same.

x-field-problems:
  REQUIRED: {en: This is required., es: Este dato es obligatorio.}
  UNKNOWN_FIELD: {en: The contract has no such field., es: El contrato no tiene este campo.}
  REPEATED: {en: This may be given only once., es: Solo puede indicarse una vez.}
  WRONG_TYPE: {en: 'This must be of type {expected}.', es: 'Debe ser de tipo {expected}.'}
  WRONG_FORMAT: {en: 'This must be {expected}.', es: 'Debe ser {expected}.'}
  NOT_AN_OPTION: {en: 'This must be one of: {expected}.', es: 'Debe ser uno de estos valores: {expected}.'}
  TOO_SMALL: {en: 'The minimum is {limit}.', es: 'El mínimo es {limit}.'}
  TOO_LARGE: {en: 'The maximum is {limit}.', es: 'El máximo es {limit}.'}
  TOO_SHORT: {en: 'The minimum length is {limit}.', es: 'La longitud mínima es {limit}.'}
  TOO_LONG: {en: 'The maximum length is {limit}.', es: 'La longitud máxima es {limit}.'}
  INVALID: {en: This value is not valid., es: Este valor no es válido.}
  MALFORMED_HTTP: {en: This is not well-formed HTTP., es: No es HTTP bien formado.}
  MALFORMED_JSON: {en: The body is not well-formed JSON in UTF-8., es: El cuerpo no es JSON bien formado en UTF-8.}
  DUPLICATE_KEY: {en: An object repeats a key., es: Un objeto repite una clave.}
  FORBIDDEN_CHARACTER: {en: Text may not hold NUL or a lone surrogate., es: El texto no admite NUL ni sustitutos sueltos.}
  TOO_DEEP: {en: JSON may not nest past 64 levels., es: El JSON no puede anidar más de 64 niveles.}
  NUMBER_TOO_LONG: {en: A number has 38 digits or more., es: Un número tiene 38 dígitos o más.}
  CARD_NUMBER:
    en: This seems to hold a card number. Never send one; send the gateway's token as payment.token.
    es: Parece contener un número de tarjeta. No lo envíe nunca; envíe el token de la pasarela en payment.token.
  NOT_PRINTABLE:
    en: This must be printable text in Unicode's NFC form, with no invisible character and no space at either end.
    es: Debe ser texto imprimible en la forma NFC de Unicode, sin caracteres invisibles ni espacios en los extremos.
  UNKNOWN_CURRENCY: {en: This is not an ISO 4217 currency., es: No es una moneda ISO 4217.}
  TOO_MANY_DECIMALS: {en: 'The currency has {limit} decimals.', es: 'La moneda tiene {limit} decimales.'}
  TOTAL_MISMATCH:
    en: This must equal the lines, less their discounts, plus charges, plus tax where it is not included, less what is prepaid.
    es: Debe ser igual a las líneas, menos sus descuentos, más los cargos, más el impuesto si no está incluido, menos lo prepagado.
  MORE_THAN_THE_PRICE: {en: This is more than the amount that it is part of., es: Supera el importe del que forma parte.}
  NOT_FOR_THIS_MODE: {en: This payment mode does not take it., es: Este modo de pago no lo admite.}
  OMS_CANNOT_COLLECT:
    en: The retailer's OMS cannot collect payment on delivery.
    es: El OMS del comercio no puede cobrar contra entrega.
  NOT_AT_THIS_GATEWAY:
    en: This channel's gateway does not take it with this payment method.
    es: La pasarela de este canal no lo admite con este medio de pago.
  UNKNOWN_DETAIL:
    en: "With this payment method, this channel's gateway takes only these details: {expected}."
    es: 'Con este medio de pago, la pasarela de este canal solo admite estos datos: {expected}.'
  WRONG_DETAIL:
    en: This channel's gateway needs {expected}.
    es: 'La pasarela de este canal exige otro formato: {expected}.'
  BELOW_GATEWAY_MINIMUM:
    en: With this payment method, this channel's gateway takes no amount below {limit}.
    es: Con este medio de pago, la pasarela de este canal no admite importes menores que {limit}.
  TOO_PRECISE_FOR_GATEWAY:
    en: With this payment method, this channel's gateway takes only amounts that have {limit} decimals.
    es: Con este medio de pago, la pasarela de este canal solo admite importes con {limit} decimales.
  ONE_OF_TWO: {en: 'Give either this or {other}.', es: 'Indique este dato o {other}, y solo uno.'}
  NOT_LATER: {en: 'This must be later than {other}.', es: 'Debe ser posterior a {other}.'}
  REFUSED: {en: 'Refused: {reason}.', es: 'Rechazado: {reason}.'}
  PREPAID_NOT_ALLOWED:
    en: To send what was prepaid, your token needs the payment mode EXTERNAL.
    es: Para enviar lo prepagado, su token necesita el modo de pago EXTERNAL.
  NOT_ALLOWED: {en: This is not one of yours., es: No es uno de los suyos.}
  CANNOT_CHANGE: {en: This cannot be changed., es: No se puede cambiar.}
  NO_SUCH_DOCUMENT:
    en: This is not a document that was uploaded for this task.
    es: No es un documento que se haya subido para esta tarea.
  URL_NOT_ALLOWED:
    en: This must be an HTTPS URL of a public host, with no user name or password.
    es: Debe ser una URL HTTPS de un servidor público, sin usuario ni contraseña.
  BAD_SIGNATURE: {en: The signature is wrong or too old., es: La firma es incorrecta o demasiado antigua.}
  UNKNOWN_SKU: {en: This SKU is not sold in this channel., es: Este SKU no se vende en este canal.}
  UNKNOWN_STORE: {en: There is no such location., es: Esta ubicación no existe.}
  UNKNOWN_HOLD: {en: This is not a hold of yours., es: No es una reserva suya.}
  HOLD_ALREADY_USED: {en: Another order has taken this hold over., es: Otro pedido tomó esta reserva.}
  HOLD_HAS_ENDED: {en: 'This hold has expired, or an order has taken it over.', es: Esta reserva venció o la tomó un pedido.}
  PRICE_MISMATCH:
    en: The current price is {unitPrice} {currency}, version {priceVersion}.
    es: El precio vigente es {unitPrice} {currency}, versión {priceVersion}.
  DISCOUNT_NOT_ALLOWED:
    en: This channel allows a discount of at most {limit}% of the line.
    es: Este canal permite un descuento máximo del {limit}% de la línea.
  INSUFFICIENT_STOCK: {en: 'Available: {available}.', es: 'Disponible: {available}.'}

# What WRONG_FORMAT says is expected, by a schema's `x-format`, or else its `format`.
x-formats:
  amount:
    en: 'an amount such as "10.50", with no sign, up to 15 digits, and up to 4 decimals after a point'
    es: 'un importe como "10.50", sin signo, de hasta 15 dígitos y hasta 4 decimales tras un punto'
  coordinates:
    en: a latitude from -90 to 90 and a longitude from -180 to 180, such as 4.6014,-74.0721
    es: una latitud de -90 a 90 y una longitud de -180 a 180, como 4.6014,-74.0721
  country: {en: 'a country''s two capital letters, such as CO', es: 'el código de dos mayúsculas de un país, como CO'}
  currency: {en: 'a currency''s three capital letters, such as COP', es: 'el código de tres mayúsculas de una moneda, como COP'}
  cursor: {en: the nextCursor of an earlier page, es: el nextCursor de una página anterior}
  date: {en: a date such as 2026-11-10, es: una fecha como 2026-11-10}
  date-time:
    en: a date and time with its offset, such as 2026-11-10T18:04:11Z
    es: una fecha y hora con su zona, como 2026-11-10T18:04:11Z
  decimal: {en: 'a decimal number as text, such as "10.50"', es: 'un número decimal en texto, como "10.50"'}
  duration: {en: a duration such as PT15M, es: una duración como PT15M}
  last-day: {en: a day that is not before the first day, es: un día que no sea anterior al primero}
  time-zone: {en: a time zone such as America/Bogota, es: una zona horaria como America/Bogota}
  email: {en: an email address, es: una dirección de correo electrónico}
  hostname: {en: a host name, es: un nombre de servidor}
  identifier:
    en: 1 to 64 ASCII letters, digits, dots, underscores, colons or hyphens, the first a letter or digit
    es: de 1 a 64 letras ASCII, dígitos, puntos, guiones, guiones bajos o dos puntos, y empezar por letra o dígito
  ipv4: {en: an IPv4 address, es: una dirección IPv4}
  ipv6: {en: an IPv6 address, es: una dirección IPv6}
  key:
    en: 1 to 64 lower-case letters, digits or hyphens, the first a letter
    es: de 1 a 64 minúsculas, dígitos o guiones, y empezar por letra
  one-line: {en: text with no line break or control character, es: texto sin saltos de línea ni caracteres de control}
  order-id: {en: an order's id such as ord_01JC8ZB7Q2X9, es: el id de un pedido como ord_01JC8ZB7Q2X9}
  hold-id: {en: a hold's id such as hold_01JC8ZA4M7TQ, es: el id de una reserva como hold_01JC8ZA4M7TQ}
  # For a pattern that a flow's author wrote.
  pattern: {en: text in the form that this field asks for, es: texto con el formato que pide este campo}
  phone: {en: a phone number, es: un número de teléfono}
  printable:
    en: 1 to 128 printable characters, with no space at either end
    es: de 1 a 128 caracteres imprimibles, sin espacios en los extremos
  text: {en: text with no NUL, es: texto sin NUL}
  time: {en: 'a time with its offset, such as 18:04:11Z', es: 'una hora con su zona, como 18:04:11Z'}
  token:
    en: the gateway's token, of up to 255 printable ASCII characters
    es: el token de la pasarela, de hasta 255 caracteres ASCII imprimibles
  uri: {en: a URI, es: un URI}
  url:
    en: a URL that starts with https:// or http://, in ASCII and with no space
    es: una URL que empiece por https:// o http://, en ASCII y sin espacios
  utf-8: {en: percent-encoded UTF-8, es: UTF-8 con codificación de porcentaje}
  uuid: {en: a UUID, es: un UUID}

components:
  schemas:
    Problem:
      type: object
      description: An error, as RFC 9457 describes it.
      required: [type, title, status, detail, instance, code, correlationId, errors]
      properties:
        type: {type: string, format: uri-reference, description: The path of a page that explains it.}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        instance: {type: string, format: uri-reference, description: Names this occurrence.}
        code: {type: string, description: 'What to branch on: a key of `x-problems`. New values may appear.'}
        correlationId: {type: string, description: Quote this when you ask for help.}
        errors:
          type: array
          description: >-
            Every invalid field, as far as they fit in a reply of 250,000 bytes. That is enough for each line of the
            largest order to be short of stock or unknown. Checks across fields run once each field is valid alone.
          items: {$ref: '#/components/schemas/FieldError'}
        errorsTruncated:
          type: boolean
          description: Present, and true, if more is wrong than `errors` lists. Mend what is listed to see the rest.
      example:
        type: /problems/insufficient-stock
        title: Not enough stock
        status: 409
        detail: Nothing was reserved. `errors` gives what is available for each short line.
        instance: urn:andes:request:01JC8ZB7Q2X9
        code: INSUFFICIENT_STOCK
        correlationId: 01JC8ZB7Q2X9
        errors: [{field: 'lines[0].quantity', code: INSUFFICIENT_STOCK, message: 'Available: 1.', available: 1}]
    FieldError:
      type: object
      description: What is wrong with one field.
      required: [field, code, message]
      properties:
        field: {type: string, description: 'A path like `lines[0].quantity`, a parameter''s name, or `body`.'}
        code: {type: string, description: A key of `x-field-problems`. New values may appear.}
        message: {type: string}
        pointer: {type: string, description: 'With `INVALID_FLOW`: where in the definition. `code` is then the validator''s.'}
        available: {type: integer, description: 'With `INSUFFICIENT_STOCK`: what you can order of this SKU.'}
        unitPrice: {type: string, format: decimal, description: 'With `PRICE_MISMATCH`: the current price.'}
        currency: {type: string, description: 'With `PRICE_MISMATCH`: its currency.'}
        priceVersion: {type: string, description: 'With `PRICE_MISMATCH`: its version.'}
