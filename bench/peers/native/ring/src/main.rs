//! The crate `ring` as a peer, on the protocol in bench/suites/kernels/resident.js.
//! `add gcm DIRECTION KEY IV INPUT` replies with the output; bytes are in hexadecimal, and a tag
//! follows its ciphertext.

use ring::aead::{Aad, LessSafeKey, Nonce, Tag, UnboundKey, AES_128_GCM, AES_256_GCM};
use std::{hint::black_box, io, time::Instant};

const TAG_BYTES: usize = 16;

struct Job {
    key: LessSafeKey,
    iv: Vec<u8>,
    buffer: Vec<u8>,
    /// For decryption. In place, each call turns the buffer back into what it was before the last
    /// one, so two tags in turn keep every call authentic.
    tags: Option<[Tag; 2]>,
}

impl Job {
    fn new(direction: &str, key: &[u8], iv: Vec<u8>, buffer: Vec<u8>) -> Self {
        let algorithm = match key.len() {
            16 => &AES_128_GCM,
            _ => &AES_256_GCM,
        };
        let key = LessSafeKey::new(UnboundKey::new(algorithm, key).expect("a 128 or 256-bit key"));
        let mut job = Job {
            key,
            iv,
            buffer,
            tags: None,
        };
        if direction == "decrypt" {
            let given = job.buffer.split_off(job.buffer.len() - TAG_BYTES);
            let other = job.seal();
            job.seal();
            job.tags = Some([Tag::try_from(&given[..]).expect("a whole tag"), other]);
        }
        job
    }

    fn nonce(&self) -> Nonce {
        Nonce::try_assume_unique_for_key(&self.iv).expect("a 12-byte IV")
    }

    fn seal(&mut self) -> Tag {
        self.key
            .seal_in_place_separate_tag(self.nonce(), Aad::empty(), &mut self.buffer)
            .expect("a message within GCM's limit")
    }

    /// Returns the tag of an encryption.
    fn call(&mut self) -> Option<Tag> {
        let Some([tag, next]) = self.tags else {
            return Some(self.seal());
        };
        self.key
            .open_in_place_separate_tag(self.nonce(), Aad::empty(), tag, &mut self.buffer, 0..)
            .expect("an authentic message");
        self.tags = Some([next, tag]);
        None
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let byte = |i| u8::from_str_radix(&text[i..i + 2], 16).expect("hexadecimal");
    (0..text.len()).step_by(2).map(byte).collect()
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut jobs = Vec::new();
    for line in io::stdin().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["add", "gcm", direction, key, iv, input] => {
                let mut job = Job::new(direction, &from_hex(key), from_hex(iv), from_hex(input));
                let tag = job.call().map_or(String::new(), |tag| to_hex(tag.as_ref()));
                println!("{}{tag}", to_hex(&job.buffer));
                jobs.push(job);
            }
            ["time", index, calls] => {
                let job = &mut jobs[index.parse::<usize>()?];
                let calls: usize = calls.parse()?;
                job.call();
                let start = Instant::now();
                for _ in 0..calls {
                    black_box(job.call());
                }
                println!("{}", start.elapsed().as_nanos());
            }
            _ => return Err("unknown command".into()),
        }
    }
    Ok(())
}
