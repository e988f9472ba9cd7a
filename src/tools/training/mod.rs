#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("this subcommand is not built yet")
}

pub use {Args as SelfplayArgs, Args as TrainArgs, run as selfplay, run as train};
