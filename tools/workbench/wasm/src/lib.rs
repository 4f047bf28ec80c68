//! The core and the rules' compiler, for the workbench's page. It only wraps what the command uses.
//! `page/src/engine.ts` has the types of the JSON that it gives.

use arclet::internal::{Decoding, Explainer, Source};
use arclet::{Input, Model, Output};
use arclet_report::Report;
use arclet_report::examples::{self, Trial};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// With the message that the command would print.
fn throw(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

/// A model, as it was opened.
#[wasm_bindgen]
pub struct Blob(Model);

/// A model, with the rules that are being edited.
#[wasm_bindgen]
pub struct Rules(Explainer);

#[wasm_bindgen]
impl Blob {
    /// Checks a blob. The page has only text to give it, so it must take that.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let model = Model::from_bytes(bytes)?;
        if !model.core().has_segmenter() {
            return Err(JsError::new(
                "this model takes no raw text: convert it with --tagger",
            ));
        }
        Ok(Self(model))
    }

    /// JSON with the picture of each line of a text, and the number of their words.
    pub fn trees(&self, text: &str) -> Result<String> {
        let sentences = self.0.parser().parse_string(text, Input::Lines)?;
        let words: usize = sentences.iter().map(|it| it.words().len()).sum();
        let svg = Output::Svg.render(&sentences);
        Ok(json!({ "svg": svg, "words": words }).to_string())
    }

    /// Compiles rules for it.
    pub fn compile(&self, rules: &str) -> Result<Rules> {
        Ok(Rules(Explainer::new(
            &self.0,
            rules.as_bytes(),
            Decoding::Utf8,
        )?))
    }
}

#[wasm_bindgen]
impl Rules {
    /// The blob that carries them.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.model.core().as_bytes().into()
    }

    /// What `arclet inspect --json --words` prints of that.
    pub fn inspect(&self, words: usize) -> Result<String> {
        Ok(serde_json::to_string(&Report::of(&self.0.model, &[words]))?)
    }

    /// JSON with what came of each of the examples, which are written as for `arclet test`.
    pub fn test(&self, examples: &str) -> Result<String> {
        let examples = examples::read(examples.as_bytes()).map_err(throw)?;
        let trials = Trial::all(&examples, &self.0.model).map_err(throw)?;
        let describe = |trial: &Trial| {
            json!({
                "isRight": trial.is_right(),
                "expected": trial.expected,
                "found": trial.found,
                "actions": trial.as_expected(),
            })
        };
        Ok(Value::from_iter(trials.iter().map(describe)).to_string())
    }

    /// What `arclet match --why` says of a text, without its trees.
    pub fn why(&self, text: &str, rule: &str) -> Result<String> {
        let mut parser = self.0.model.parser();
        let sentences = parser.parse_string(text, Input::Lines)?;
        let explain = |sentence| Ok(self.0.explain(&mut parser, sentence, false, rule)?);
        sentences.iter().map(explain).collect()
    }
}

/// A file's text, read as the command reads it, with a line feed after each line.
#[wasm_bindgen]
pub fn decode(file: &[u8]) -> Result<String> {
    let mut text = String::new();
    let mut source = Source::new(file, Decoding::Text);
    while !source.has_ended {
        source.fill()?;
        while let Some(line) = source.line()? {
            text.extend([line.text, "\n"]);
        }
    }
    Ok(text)
}

/// Throws what `arclet test` would say against these examples.
#[wasm_bindgen(js_name = checkExamples)]
pub fn check_examples(examples: &str) -> Result<()> {
    examples::read(examples.as_bytes()).map(drop).map_err(throw)
}
