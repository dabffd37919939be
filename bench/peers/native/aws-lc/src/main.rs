//! The crate `aws-lc-rs` as a peer. It writes to a second buffer, unless its argument is `in-place`.

#[path = "../../serve.rs"]
mod serve;

use aws_lc_rs::aead::{Aad, LessSafeKey, Nonce, UnboundKey, AES_128_GCM, AES_256_GCM};
use serve::{serve, InPlace, InPlaceKey, Job, Message, TAG_BYTES};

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
        self.open_in_place_separate_tag(nonce(iv), Aad::empty(), &tag, text)
            .expect("an authentic message");
    }
}

struct OutOfPlace {
    key: LessSafeKey,
    message: Message,
    output: Vec<u8>,
}

impl OutOfPlace {
    fn new(message: Message) -> Self {
        let length = match message.encrypt {
            true => message.input.len() + TAG_BYTES,
            false => message.input.len() - TAG_BYTES,
        };
        OutOfPlace {
            key: prepare(&message.key),
            message,
            output: vec![0; length],
        }
    }
}

impl Job for OutOfPlace {
    fn call(&mut self) {
        let (nonce, input) = (nonce(&self.message.iv), &self.message.input);
        if self.message.encrypt {
            let (text, tag) = self.output.split_at_mut(input.len());
            self.key
                .seal_out_of_place_scatter(nonce, Aad::empty(), input, text, &[], tag)
                .expect("a message within GCM's limit");
        } else {
            let (text, tag) = input.split_at(self.output.len());
            self.key
                .open_separate_gather(nonce, Aad::empty(), text, tag, &mut self.output)
                .expect("an authentic message");
        }
    }

    fn output(&self) -> Vec<u8> {
        self.output.clone()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("in-place") => serve(|message| InPlace::new(prepare(&message.key), message)),
        _ => serve(OutOfPlace::new),
    }
}
