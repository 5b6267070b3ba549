//! Command lines that speak Chinese: clap's help and errors, as every Makelore program shows them.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, Parser};

/// Parses this process's arguments, or says what is wrong with them and exits with status 1.
pub fn parse<T: Parser>() -> T {
    parse_or_exit(1)
}

/// For a program to which 1 means something else.
pub fn parse_or_exit<T: Parser>(status: i32) -> T {
    let command = T::command()
        .disable_version_flag(true)
        .arg(Arg::new("version").short('V').long("version").action(ArgAction::Version).help("显示版本"));
    match in_chinese(command).try_get_matches().and_then(|matches| T::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        Err(error) => {
            match explain(&error) {
                Some(problem) => eprintln!("{problem}。请加上 --help 查看用法。"),
                None => drop(error.print()),
            }
            std::process::exit(if error.use_stderr() { status } else { 0 })
        }
    }
}

fn in_chinese(command: Command) -> Command {
    command
        .help_template("{about-with-newline}\n用法：{usage}\n\n{all-args}{after-help}")
        .subcommand_help_heading("命令")
        .disable_help_subcommand(true)
        .disable_help_flag(true)
        .arg(Arg::new("help").short('h').long("help").action(ArgAction::Help).help("显示帮助"))
        .mut_args(|argument| {
            // clap lists defaults and choices in English, so each argument's help names its own.
            let takes_value = argument.get_action().takes_values();
            argument.help_heading("参数").hide_default_value(takes_value).hide_possible_values(takes_value)
        })
        .mut_subcommands(in_chinese)
}

/// `None` for help and version, which clap reports as errors too.
fn explain(error: &clap::Error) -> Option<String> {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value) = (context(ContextKind::InvalidArg), context(ContextKind::InvalidValue));
    Some(match error.kind() {
        ErrorKind::DisplayHelp
        | ErrorKind::DisplayVersion
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return None;
        }
        ErrorKind::MissingRequiredArgument => format!("缺少参数 {argument}"),
        ErrorKind::UnknownArgument => format!("不认识参数 {argument}"),
        ErrorKind::InvalidSubcommand => format!("不认识命令 {}", context(ContextKind::InvalidSubcommand)),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => match context(ContextKind::ValidValue) {
            _ if value.is_empty() => format!("{argument} 需要一个值"),
            valid if valid.is_empty() => format!("{argument} 不能是“{value}”"),
            valid => format!("{argument} 不能是“{value}”，可选：{valid}"),
        },
        _ => format!("参数不对 {argument}").trim_end().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(words: &[&str], expected: Option<&str>) {
        let mode = Arg::new("mode").long("mode").required(true).value_parser(["plan", "full"]);
        let error = in_chinese(Command::new("demo").arg(mode)).try_get_matches_from(words).unwrap_err();
        assert_eq!(explain(&error).as_deref(), expected);
    }

    #[test]
    fn mistakes_are_explained_in_chinese() {
        check(&["demo"], Some("缺少参数 --mode <mode>"));
        check(&["demo", "--mode"], Some("--mode <mode> 需要一个值"));
        check(&["demo", "--mode", "x"], Some("--mode <mode> 不能是“x”，可选：plan, full"));
        check(&["demo", "--what"], Some("不认识参数 --what"));
        check(&["demo", "--help"], None);
    }
}
