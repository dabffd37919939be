//! The crate `ring` as a peer. It works only in place.

#[path = "../../serve.rs"]
mod serve;

use ring::aead::{Aad, LessSafeKey, Nonce, UnboundKey, AES_128_GCM, AES_256_GCM};
use serve::{serve, InPlace, InPlaceKey, TAG_BYTES};

fn prepare(key: &[u8]) -> LessSafeKey {
    let algorithm = match key.len() {
        16 => &AES_128_GCM,
        _ => &AES_256_GCM,
    };
    LessSafeKey::new(UnboundKey::new(algorithm, key).expect("a 128 or 256-bit key"))
}

fn nonce(iv: &[u8]) -> Nonce {
    Nonce::try_assume_unique_for_key(iv).expect("a 12-byte IV")
}

impl InPlaceKey for LessSafeKey {
    fn seal(&self, iv: &[u8], text: &mut [u8]) -> [u8; TAG_BYTES] {
        let tag = self
            .seal_in_place_separate_tag(nonce(iv), Aad::empty(), text)
            .expect("a message within GCM's limit");
        tag.as_ref().try_into().expect("a whole tag")
    }

    fn open(&self, iv: &[u8], text: &mut [u8], tag: [u8; TAG_BYTES]) {
        self.open_in_place_separate_tag(nonce(iv), Aad::empty(), tag.into(), text, 0..)
            .expect("an authentic message");
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    serve(|message| InPlace::new(prepare(&message.key), message))
}
