"""Encrypts or decrypts files with Tink's streaming AEAD. Standard input lists the tasks as JSON."""

import json
import shutil
import sys

import tink
from tink import secret_key_access, streaming_aead
from tink.proto import aes_gcm_hkdf_streaming_pb2, common_pb2, tink_pb2


def primitive(secret, segment_size):
    key = aes_gcm_hkdf_streaming_pb2.AesGcmHkdfStreamingKey(key_value=secret)
    key.params.ciphertext_segment_size = segment_size
    key.params.derived_key_size = 32
    key.params.hkdf_hash_type = common_pb2.SHA256
    keyset = tink_pb2.Keyset(primary_key_id=1)
    entry = keyset.key.add(key_id=1, status=tink_pb2.ENABLED, output_prefix_type=tink_pb2.RAW)
    entry.key_data.type_url = "type.googleapis.com/google.crypto.tink.AesGcmHkdfStreamingKey"
    entry.key_data.key_material_type = tink_pb2.KeyData.SYMMETRIC
    entry.key_data.value = key.SerializeToString()
    handle = tink.proto_keyset_format.parse(keyset.SerializeToString(), secret_key_access.TOKEN)
    return handle.primitive(streaming_aead.StreamingAead)


streaming_aead.register()
for task in json.load(sys.stdin):
    cipher = primitive(bytes.fromhex(task["secret"]), task["segmentSize"])
    aad = task["aad"].encode()
    with open(task["input"], "rb") as source, open(task["output"], "wb") as sink:
        if task["decrypt"]:
            with cipher.new_decrypting_stream(source, aad) as stream:
                shutil.copyfileobj(stream, sink)
        else:
            with cipher.new_encrypting_stream(sink, aad) as stream:
                shutil.copyfileobj(source, stream)
