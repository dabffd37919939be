//! A crate's side of the protocol in bench/suites/kernels/resident.js.
//! `add gcm DIRECTION KEY IV INPUT` replies with the output; bytes are in hexadecimal, and a tag
//! follows its ciphertext.

use std::{error::Error, hint::black_box, io, time::Instant};

pub const TAG_BYTES: usize = 16;

pub struct Message {
    pub encrypt: bool,
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    pub input: Vec<u8>,
}

pub trait Job {
    /// One whole message under a prepared key. Panics unless a decryption is authentic.
    fn call(&mut self);
    /// What the last call gave.
    fn output(&self) -> Vec<u8>;
}

/// The two calls of a crate that works in place.
pub trait InPlaceKey {
    fn seal(&self, iv: &[u8], text: &mut [u8]) -> [u8; TAG_BYTES];
    fn open(&self, iv: &[u8], text: &mut [u8], tag: [u8; TAG_BYTES]);
}

pub struct InPlace<K> {
    key: K,
    encrypt: bool,
    iv: Vec<u8>,
    text: Vec<u8>,
    /// Each call turns the text back into what it was before the last one, so two tags in turn
    /// keep every decryption authentic.
    tags: [[u8; TAG_BYTES]; 2],
}

impl<K: InPlaceKey> InPlace<K> {
    pub fn new(key: K, message: Message) -> Self {
        let (encrypt, iv, mut text) = (message.encrypt, message.iv, message.input);
        let mut tags = [[0; TAG_BYTES]; 2];
        if !encrypt {
            tags[0].copy_from_slice(&text.split_off(text.len() - TAG_BYTES));
            tags[1] = key.seal(&iv, &mut text);
            key.seal(&iv, &mut text);
        }
        InPlace {
            key,
            encrypt,
            iv,
            text,
            tags,
        }
    }
}

impl<K: InPlaceKey> Job for InPlace<K> {
    fn call(&mut self) {
        if self.encrypt {
            self.tags[0] = self.key.seal(&self.iv, &mut self.text);
        } else {
            self.key.open(&self.iv, &mut self.text, self.tags[0]);
            self.tags.swap(0, 1);
        }
    }

    fn output(&self) -> Vec<u8> {
        let tag: &[u8] = if self.encrypt { &self.tags[0] } else { &[] };
        [&self.text, tag].concat()
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let byte = |i| u8::from_str_radix(&text[i..i + 2], 16).expect("hexadecimal");
    (0..text.len()).step_by(2).map(byte).collect()
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn serve<J: Job>(create_job: impl Fn(Message) -> J) -> Result<(), Box<dyn Error>> {
    let mut jobs = Vec::new();
    for line in io::stdin().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["add", "gcm", direction, key, iv, input] => {
                let mut job = create_job(Message {
                    encrypt: direction == "encrypt",
                    key: from_hex(key),
                    iv: from_hex(iv),
                    input: from_hex(input),
                });
                job.call();
                println!("{}", to_hex(&job.output()));
                jobs.push(job);
            }
            ["time", index, calls] => {
                let job = &mut jobs[index.parse::<usize>()?];
                let calls: usize = calls.parse()?;
                job.call();
                let start = Instant::now();
                for _ in 0..calls {
                    black_box(&mut *job).call();
                }
                println!("{}", start.elapsed().as_nanos());
            }
            _ => return Err("unknown command".into()),
        }
    }
    Ok(())
}
