//! How `SKILLWIRE_…` variables are read.

use clap::builder::FalseyValueParser;
use clap::{Arg, ArgAction, Command};

const OFF: [&str; 6] = ["n", "no", "f", "false", "off", "0"];

/// An empty variable counts as unset, since that is how an Action passes an input that was not given. So does
/// one that turns a switch off, which must then conflict with nothing.
pub(super) fn apply(command: Command) -> Command {
    command.mut_args(adjust).mut_subcommands(apply)
}

fn adjust(arg: Arg) -> Arg {
    let Some(value) = arg.get_env().and_then(std::env::var_os) else {
        return arg;
    };
    let is_switch = matches!(arg.get_action(), ArgAction::SetTrue);
    let value = value.to_string_lossy().trim().to_lowercase();
    if value.is_empty() || (is_switch && OFF.contains(&value.as_str())) {
        arg.env(None)
    } else if is_switch {
        arg.value_parser(FalseyValueParser::new())
            .hide_env_values(true)
    } else {
        arg.hide_env_values(true)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn each_flag_has_the_variable_of_its_name() {
        let mut commands = vec![crate::cli::Cli::command()];
        commands[0].clone().debug_assert();
        while let Some(command) = commands.pop() {
            for arg in command.get_arguments() {
                let expected = arg
                    .get_long()
                    .map(|long| format!("SKILLWIRE_{}", long.replace('-', "_").to_uppercase()));
                assert_eq!(
                    arg.get_env().map(|name| name.to_str().unwrap().to_owned()),
                    expected
                );
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
