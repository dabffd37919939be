"""Opens and seals boxes with a Tink keyset of AES-GCM keys. JSON in and out, bytes as hex."""

import json
import sys

import tink
from tink import aead, secret_key_access
from tink.proto import aes_gcm_pb2, tink_pb2

# Tink numbers even a key that writes no prefix.
RAW_KEY_ID = 99


def primitive(keys, primary):
    keyset = tink_pb2.Keyset(primary_key_id=keys[primary].get("id", RAW_KEY_ID))
    for key in keys:
        entry = keyset.key.add(
            key_id=key.get("id", RAW_KEY_ID),
            status=tink_pb2.ENABLED,
            output_prefix_type=tink_pb2.TINK if "id" in key else tink_pb2.RAW,
        )
        entry.key_data.type_url = "type.googleapis.com/google.crypto.tink.AesGcmKey"
        entry.key_data.key_material_type = tink_pb2.KeyData.SYMMETRIC
        secret = bytes.fromhex(key["secret"])
        entry.key_data.value = aes_gcm_pb2.AesGcmKey(key_value=secret).SerializeToString()
    handle = tink.proto_keyset_format.parse(keyset.SerializeToString(), secret_key_access.TOKEN)
    return handle.primitive(aead.Aead)


def answer(keys, task):
    cipher = primitive(keys, task["primary"])
    aad = task["aad"].encode()
    return {
        "opened": [cipher.decrypt(bytes.fromhex(box), aad).hex() for box in task["boxes"]],
        "sealed": cipher.encrypt(task["text"].encode(), aad).hex(),
    }


aead.register()
request = json.load(sys.stdin.buffer)
json.dump([answer(request["keys"], task) for task in request["tasks"]], sys.stdout)
