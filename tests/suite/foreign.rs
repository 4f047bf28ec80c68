//! Small random models in other tools' formats, and LTP's format rewritten in HanLP's.

use std::fmt::Write;

use fastrand::Rng;

const WIDTH: usize = 2;
const HIDDEN: usize = 3;

/// Each by its format's name. UDPipe's is its parser, unpacked.
pub fn samples() -> [(&'static str, Vec<u8>); 4] {
    [
        ("CoreNLP", corenlp().into()),
        ("LTP", ltp()),
        ("HanLP", hanlp(&ltp()).into()),
        ("UDPipe", udpipe()),
    ]
}

fn weight(random: &mut Rng) -> f32 {
    f32::from(random.i8(-9..10)) / 10.0
}

/// Over the Penn Treebank's tags.
fn corenlp() -> String {
    let mut random = Rng::with_seed(1);
    let mut line = |count| {
        Vec::from_iter((0..count).map(|_| weight(&mut random).to_string())).join(" ") + "\n"
    };
    let mut text = format!(
        "dict=4\npos=5\nlabel=3\nembeddingSize={WIDTH}\nhiddenSize={HIDDEN}\nnumTokens=48\npreComputed=1\n"
    );
    for key in "-UNKNOWN- -NULL- -ROOT- go -UNKNOWN- -NULL- -ROOT- VB IN -NULL- ROOT dep".split(' ')
    {
        text += &format!("{key} {}", line(WIDTH));
    }
    text.extend(
        [HIDDEN; 48 * WIDTH + 1]
            .into_iter()
            .chain([5; HIDDEN])
            .map(line),
    );
    text + "7\n"
}

/// With distance, and one stale row.
fn ltp() -> Vec<u8> {
    let (mut random, mut bytes) = (Rng::with_seed(1), Vec::new());
    ["nnparser", "HED"]
        .iter()
        .for_each(|name| bytes.extend(name.bytes().chain([0; 128]).take(128)));
    bytes.extend([1, 0, 0]);
    for sizes in [
        &[HIDDEN, 49 * WIDTH][..],
        &[5, HIDDEN],
        &[WIDTH, 21],
        &[HIDDEN],
        &[HIDDEN, 1],
    ] {
        bytes.extend(sizes.iter().flat_map(|&size| (size as u64).to_le_bytes()));
        bytes.extend(
            (0..sizes.iter().product()).flat_map(|_| f64::from(weight(&mut random)).to_le_bytes()),
        );
    }
    for keys in [
        "ｇ\0$unk\0$nil\0$root\0",
        "VERB\0$unk\0$nil\0$root\0",
        "ATT\0HED\0$nil\0$root\0",
    ] {
        let offsets = [0]
            .into_iter()
            .chain(keys.match_indices('\0').map(|(at, _)| at as u32 + 1))
            .take(4);
        bytes.extend(
            [
                b"SMAP",
                [4, keys.len() as u32, 0]
                    .map(u32::to_le_bytes)
                    .as_flattened(),
                &[0; 80],
                keys.as_bytes(),
                &[0; 16],
            ]
            .concat(),
        );
        bytes.extend(offsets.flat_map(u32::to_le_bytes));
    }
    [&bytes, [2u32, 0, 0].map(u32::to_le_bytes).as_flattened()].concat()
}

/// With ReLU, a step to a parent, and the attributes that UDPipe's trainer never writes.
fn udpipe() -> Vec<u8> {
    let mut random = Rng::with_seed(1);
    let strings = |texts: &[&str]| {
        Vec::from_iter(
            texts
                .iter()
                .flat_map(|text| [text.len() as u8].into_iter().chain(text.bytes())),
        )
    };
    let mut floats =
        |count| Vec::from_iter((0..count).flat_map(|_| weight(&mut random).to_le_bytes()));
    let sizes = |rows: usize, columns: usize| {
        [rows, columns]
            .map(|size| (size as u32).to_le_bytes())
            .concat()
    };
    let selectors = "stack 0\n# a comment\nbuffer 0\nstack 1,child -1,parent\n";
    let mut parts = vec![
        strings(&["nn_versioned"]),
        vec![2, 1, 2, 0],
        strings(&["dep", "root", "swap", selectors]),
        vec![4, 0],
        strings(&["form", "lemma_id", "universal_tag_feats", "deprel"]),
    ];
    for key in ["to", "go", "ADPA=B", "dep"] {
        parts.extend([sizes(WIDTH, 1), strings(&[key]), vec![1], floats(2 * WIDTH)]);
    }
    parts.extend([
        vec![2],
        sizes(12 * WIDTH + 1, HIDDEN),
        floats((12 * WIDTH + 1) * HIDDEN),
        sizes(HIDDEN + 1, 6),
        floats((HIDDEN + 1) * 6),
    ]);
    parts.concat()
}

struct Rewriter<'b>(&'b [u8], String);

impl<'b> Rewriter<'b> {
    fn take(&mut self, count: usize) -> &'b [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn number(&mut self) -> usize {
        i32::from_le_bytes(self.take(4).try_into().unwrap()) as usize
    }

    fn line(&mut self, fields: impl IntoIterator<Item = impl ToString>) {
        writeln!(
            self.1,
            "{}",
            Vec::from_iter(fields.into_iter().map(|field| field.to_string())).join("\t")
        )
        .unwrap();
    }

    /// A vector, of one size, or a matrix, of two.
    fn reals(&mut self, sizes: usize) {
        let sizes: Vec<_> = self
            .take(8 * sizes)
            .as_chunks()
            .0
            .iter()
            .map(|&own| u64::from_le_bytes(own) as usize)
            .collect();
        let (values, rows) = (
            self.take(8 * sizes.iter().product::<usize>()).as_chunks().0,
            if sizes.len() == 1 { 1 } else { sizes[0] },
        );
        self.line(sizes);
        (0..rows).for_each(|row| {
            self.line(
                values
                    .iter()
                    .skip(row)
                    .step_by(rows)
                    .map(|&own| f64::from_le_bytes(own)),
            )
        });
    }

    fn alphabet(&mut self) {
        let [_, count, bytes, buckets] = [(); 4].map(|()| self.number());
        let [_, keys, _] =
            [4 * buckets + 20 * count, bytes, 4 * count].map(|length| self.take(length));
        self.line([count]);
        for id in 0..count {
            let key = std::ffi::CStr::from_bytes_until_nul(&keys[self.number()..]).unwrap();
            self.line([key.to_str().unwrap(), &id.to_string()]);
        }
    }

    fn pairs(&mut self) {
        let count = self.number() / 2;
        self.line([count]);
        for _ in 0..count {
            let pair = [(); 2].map(|()| self.number() as i32);
            self.line(pair);
        }
    }
}

pub fn hanlp(ltp: &[u8]) -> String {
    let mut file = Rewriter(ltp, String::new());
    for _ in 0..2 {
        let name = str::from_utf8(file.take(128)).unwrap();
        file.line([name.trim_end_matches('\0')]);
    }
    let flags = file.take(3);
    flags.iter().for_each(|flag| file.line([flag]));
    [2, 2, 2, 1, 2]
        .into_iter()
        .for_each(|sizes| file.reals(sizes));
    for maps in [1, 3].into_iter().take(1 + usize::from(flags[2])) {
        (0..3).for_each(|_| file.alphabet());
        (0..maps).for_each(|_| file.pairs());
    }
    file.1
}
