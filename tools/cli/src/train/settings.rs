//! The settings that the flags of `arclet train` ask for.

use anyhow::{Context, Result, ensure};
use arclet_files::say;
use arclet_float::Model;
use arclet_train::{Architecture, Oracle, Part, Preset, Settings, System};

use super::arguments::Arguments;

/// Gives a preset's settings.
type Presets = fn(Architecture, Preset) -> Result<Settings>;

impl Arguments {
    /// The settings, checked. `start` is the model of `--init`.
    pub(super) fn settings(&self, start: Option<&Model>) -> Result<Settings> {
        let settings = self.settings_from(Settings::of, start)?;
        // One `--set` may decide whether an earlier one is of use, so this waits for them all.
        for change in &self.changes {
            let name = name_in(change);
            settings
                .check_use_of(name)
                .with_context(|| format!("--set {change}"))?;
            if let Some(reason) = self.why_idle(&settings, name) {
                say!("warning: --set {change} changes nothing {reason}");
            }
        }
        settings.check()?;
        Ok(settings)
    }

    /// One of `presets`, as the flags change it.
    pub(super) fn settings_from(
        &self,
        presets: Presets,
        start: Option<&Model>,
    ) -> Result<Settings> {
        let usual = if self.is_text_only() {
            Preset::Tiny
        } else {
            Preset::Small
        };
        let mut settings = Settings {
            seed: self.seed,
            system: self.system.unwrap_or(System::ArcStandard),
            ..presets(self.architecture(start)?, self.preset.unwrap_or(usual))?
        };
        if let Some(model) = start {
            settings = settings.continuing(model);
        }
        settings.oracle = self.oracle.unwrap_or(settings.oracle);
        for change in &self.changes {
            let shape = settings.shape();
            settings
                .set(change)
                .with_context(|| format!("--set {change}"))?;
            let is_relearnt = self
                .relearn
                .iter()
                .any(|part| part.has_setting(name_in(change)));
            ensure!(
                start.is_none() || is_relearnt || settings.shape() == shape,
                "--set {change} cannot change the shape of the --init model"
            );
        }

        let kept_parser = start
            .and_then(|model| model.parser.greedy())
            .filter(|_| !self.relearn.contains(&Part::Parser));
        let system = kept_parser.map_or(settings.system.into(), |parser| parser.policy.system);
        ensure!(
            self.system.is_none_or(|asked| system == asked.into()),
            "--system cannot change the moves of the --init model, without --relearn parser"
        );
        // A preset's oracle gives way to moves that have only the static one.
        let has_dynamic = settings.arch == Architecture::Greedy && system != System::Swap.into();
        let is_asked_for = self.oracle.is_some() || self.sets("oracle");
        if !has_dynamic && !is_asked_for {
            settings.oracle = Oracle::Static;
        }
        Ok(settings)
    }

    fn architecture(&self, start: Option<&Model>) -> Result<Architecture> {
        let Some(arch) = start.map(Architecture::of) else {
            return Ok(self.arch.unwrap_or(Architecture::Greedy));
        };
        ensure!(
            self.arch.is_none_or(|asked| asked == arch),
            "--arch cannot change the kind of the --init model"
        );
        ensure!(
            arch == Architecture::Greedy
                || (self.system.is_none() && !self.relearn.contains(&Part::Parser)),
            "--system and --relearn parser are for a greedy model"
        );
        Ok(arch)
    }

    fn sets(&self, name: &str) -> bool {
        self.changes.iter().any(|change| name_in(change) == name)
    }

    fn why_idle(&self, settings: &Settings, name: &str) -> Option<&'static str> {
        let has_silver =
            !self.silver.is_empty() || (!self.teacher.is_empty() && !self.is_text_only());
        match name {
            "silver-share" | "silver-weight" if !has_silver => {
                Some("without --silver or --teacher")
            }
            "generated-share" if self.grammar.is_none() => Some("without --grammar"),
            _ => settings.why_idle(name),
        }
    }
}

/// The name in `NAME=VALUE`.
fn name_in(change: &str) -> &str {
    change.split_once('=').map_or("", |(name, _)| name)
}
