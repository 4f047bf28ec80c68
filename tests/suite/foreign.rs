//! Small random models in other tools' formats, and LTP's format rewritten in HanLP's.

use std::ffi::CStr;

use fastrand::Rng;

/// That of an embedding.
const WIDTH: usize = 2;
const HIDDEN: usize = 3;
/// LTP pads each of its two names to so many bytes.
const NAME_BYTES: usize = 128;

/// Each by its format's name. UDPipe's is its parser, unpacked.
pub fn samples() -> [(&'static str, Vec<u8>); 5] {
    [
        ("CoreNLP", corenlp().into()),
        ("LTP", ltp()),
        ("HanLP", hanlp(&ltp()).text.into()),
        ("HanLP", hanlp(&ltp()).binary),
        ("UDPipe", udpipe()),
    ]
}

fn weight(random: &mut Rng) -> f32 {
    f32::from(random.i8(-9..10)) / 10.0
}

/// Over the Penn Treebank's tags.
pub fn corenlp() -> String {
    let mut random = Rng::with_seed(1);
    let mut line = |count| {
        let weights = (0..count).map(|_| weight(&mut random).to_string());
        Vec::from_iter(weights).join(" ") + "\n"
    };
    let mut text = format!(
        "dict=4\npos=5\nlabel=3\nembeddingSize={WIDTH}\nhiddenSize={HIDDEN}\nnumTokens=48\n\
         preComputed=1\n"
    );
    let words = ["-UNKNOWN-", "-NULL-", "-ROOT-", "go"];
    let tags = ["-UNKNOWN-", "-NULL-", "-ROOT-", "VB", "IN"];
    let labels = ["-NULL-", "ROOT", "dep"];
    for key in words.iter().chain(&tags).chain(&labels) {
        text += &format!("{key} {}", line(WIDTH));
    }
    // The hidden layer and its bias, the output layer, and the id of the one precomputed feature.
    text.extend((0..=48 * WIDTH).map(|_| line(HIDDEN)));
    text.extend((0..HIDDEN).map(|_| line(5)));
    text + "7\n"
}

/// A binary model as it is written.
struct Writer {
    bytes: Vec<u8>,
    random: Rng,
}

impl Writer {
    fn new() -> Self {
        Self {
            bytes: Vec::new(),
            random: Rng::with_seed(1),
        }
    }

    /// Four bytes each.
    fn numbers(&mut self, numbers: &[usize]) {
        for &number in numbers {
            self.bytes.extend((number as u32).to_le_bytes());
        }
    }

    fn zeros(&mut self, count: usize) {
        self.bytes.resize(self.bytes.len() + count, 0);
    }

    fn ltp_name(&mut self, name: &str) {
        self.bytes.extend(name.bytes());
        self.zeros(NAME_BYTES - name.len());
    }

    /// A vector, of one size, or a matrix, of two.
    fn ltp_weights(&mut self, sizes: &[usize]) {
        for &size in sizes {
            self.bytes.extend((size as u64).to_le_bytes());
        }
        for _ in 0..sizes.iter().product() {
            self.bytes
                .extend(f64::from(weight(&mut self.random)).to_le_bytes());
        }
    }

    /// With a blank hash table.
    fn ltp_alphabet(&mut self, keys: &[&str]) {
        let mut offsets = Vec::new();
        let mut text = String::new();
        for key in keys {
            offsets.push(text.len());
            text += key;
            text.push('\0');
        }
        self.bytes.extend(b"SMAP");
        self.numbers(&[keys.len(), text.len(), 0]);
        self.zeros(20 * keys.len());
        self.bytes.extend(text.bytes());
        self.zeros(4 * keys.len());
        self.numbers(&offsets);
    }

    fn udpipe_string(&mut self, text: &str) {
        self.bytes.push(text.len() as u8);
        self.bytes.extend(text.bytes());
    }

    fn udpipe_list(&mut self, texts: &[&str]) {
        self.bytes.extend((texts.len() as u16).to_le_bytes());
        for text in texts {
            self.udpipe_string(text);
        }
    }

    fn udpipe_weights(&mut self, count: usize) {
        for _ in 0..count {
            self.bytes.extend(weight(&mut self.random).to_le_bytes());
        }
    }

    /// For one key, and for an unknown one.
    fn udpipe_embeddings(&mut self, key: &str) {
        self.numbers(&[WIDTH, 1]);
        self.udpipe_string(key);
        self.bytes.push(1);
        self.udpipe_weights(2 * WIDTH);
    }

    /// With a last row for the bias.
    fn udpipe_layer(&mut self, inputs: usize, outputs: usize) {
        self.numbers(&[inputs + 1, outputs]);
        self.udpipe_weights((inputs + 1) * outputs);
    }
}

/// With distance, and one stale row.
fn ltp() -> Vec<u8> {
    let mut file = Writer::new();
    file.ltp_name("nnparser");
    file.ltp_name("HED");
    // Distance, no valency, no clusters.
    file.bytes.extend([1, 0, 0]);
    // The hidden and output layers, the embeddings, the bias and the cache.
    file.ltp_weights(&[HIDDEN, 49 * WIDTH]);
    file.ltp_weights(&[5, HIDDEN]);
    file.ltp_weights(&[WIDTH, 21]);
    file.ltp_weights(&[HIDDEN]);
    file.ltp_weights(&[HIDDEN, 1]);
    file.ltp_alphabet(&["ｇ", "$unk", "$nil", "$root"]);
    file.ltp_alphabet(&["VERB", "$unk", "$nil", "$root"]);
    file.ltp_alphabet(&["ATT", "HED", "$nil", "$root"]);
    // The cache's index: two numbers, which give the first feature the first row.
    file.numbers(&[2, 0, 0]);
    file.bytes
}

/// With ReLU, a step to a parent, and the attributes that UDPipe's trainer never writes.
fn udpipe() -> Vec<u8> {
    const RELU: u8 = 2;
    let mut file = Writer::new();
    file.udpipe_string("nn_versioned");
    // Version 2, with a single root.
    file.bytes.extend([2, 1]);
    file.udpipe_list(&["dep", "root"]);
    file.udpipe_string("swap");
    file.udpipe_string("stack 0\n# a comment\nbuffer 0\nstack 1,child -1,parent\n");
    file.udpipe_list(&["form", "lemma_id", "universal_tag_feats", "deprel"]);
    for key in ["to", "go", "ADPA=B", "dep"] {
        file.udpipe_embeddings(key);
    }
    file.bytes.push(RELU);
    file.udpipe_layer(12 * WIDTH, HIDDEN);
    file.udpipe_layer(HIDDEN, 6);
    file.bytes
}

/// An LTP model, in the two forms that HanLP has.
#[derive(Default)]
pub struct Hanlp {
    pub text: String,
    pub binary: Vec<u8>,
}

/// Copies the fields of an LTP model into HanLP's forms.
struct Rewriter<'b> {
    rest: &'b [u8],
    hanlp: Hanlp,
}

impl<'b> Rewriter<'b> {
    fn take(&mut self, count: usize) -> &'b [u8] {
        self.rest.split_off(..count).unwrap()
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap()
    }

    fn number(&mut self) -> usize {
        u32::from_le_bytes(self.array()) as usize
    }

    fn size(&mut self) -> usize {
        u64::from_le_bytes(self.array()) as usize
    }

    fn line(&mut self, fields: impl IntoIterator<Item = impl ToString>) {
        let fields = Vec::from_iter(fields.into_iter().map(|field| field.to_string()));
        self.hanlp.text += &fields.join("\t");
        self.hanlp.text.push('\n');
    }

    /// A line of the text, and a Java `int` for each in the binary form.
    fn integers(&mut self, integers: &[usize]) {
        self.line(integers);
        for &integer in integers {
            self.java_int(integer);
        }
    }

    fn java_int(&mut self, integer: usize) {
        self.hanlp.binary.extend((integer as u32).to_be_bytes());
    }

    fn java_string(&mut self, text: &str) {
        self.java_int(text.encode_utf16().count());
        self.hanlp
            .binary
            .extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    }

    fn name(&mut self) {
        let name = str::from_utf8(self.take(NAME_BYTES))
            .unwrap()
            .trim_end_matches('\0');
        self.line([name]);
        self.java_string(name);
    }

    fn switch(&mut self) -> bool {
        let [byte] = self.array();
        self.integers(&[byte.into()]);
        byte != 0
    }

    fn vector(&mut self) {
        let length = self.size();
        self.integers(&[length]);
        // The binary form has a matrix of one column.
        self.java_int(1);
        self.rows(1, length);
    }

    fn matrix(&mut self) {
        let rows = self.size();
        let columns = self.size();
        self.integers(&[rows, columns]);
        self.rows(rows, columns);
    }

    /// LTP writes a column at a time, and HanLP a row.
    fn rows(&mut self, rows: usize, columns: usize) {
        let values = Vec::from_iter((0..rows * columns).map(|_| f64::from_le_bytes(self.array())));
        for row in 0..rows {
            let row = values.iter().skip(row).step_by(rows);
            self.line(row.clone());
            self.hanlp
                .binary
                .extend(row.flat_map(|value| value.to_be_bytes()));
        }
    }

    fn alphabet(&mut self) {
        assert_eq!(&self.array(), b"SMAP");
        let count = self.number();
        let key_bytes = self.number();
        let buckets = self.number();
        self.take(4 * buckets + 20 * count);
        let keys = self.take(key_bytes);
        self.take(4 * count);
        self.integers(&[count]);
        for id in 0..count {
            let key = CStr::from_bytes_until_nul(&keys[self.number()..]).unwrap();
            let key = key.to_str().unwrap();
            self.line([key, &id.to_string()]);
            self.java_string(key);
        }
    }

    fn pairs(&mut self) {
        let count = self.number() / 2;
        self.integers(&[count]);
        for _ in 0..count {
            let key = i32::from_le_bytes(self.array());
            let value = i32::from_le_bytes(self.array());
            self.line([key, value]);
            self.hanlp
                .binary
                .extend([key, value].map(i32::to_be_bytes).as_flattened());
        }
    }

    /// Three alphabets, and so many maps.
    fn alphabets(&mut self, maps: usize) {
        for _ in 0..3 {
            self.alphabet();
        }
        for _ in 0..maps {
            self.pairs();
        }
    }
}

/// An LTP model, as HanLP would hold it.
pub fn hanlp(ltp: &[u8]) -> Hanlp {
    let mut file = Rewriter {
        rest: ltp,
        hanlp: Hanlp::default(),
    };
    file.name();
    file.name();
    let _has_distance = file.switch();
    let _has_valency = file.switch();
    let has_clusters = file.switch();
    for _ in 0..3 {
        file.matrix();
    }
    file.vector();
    file.matrix();
    file.alphabets(1);
    if has_clusters {
        file.alphabets(3);
    }
    file.hanlp
}
