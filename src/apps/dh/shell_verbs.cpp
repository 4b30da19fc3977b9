#include <algorithm>
#include <cstdio>
#include <iostream>

#include "apps/dh/verbs.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "compiler/platforms.h"
#include "compiler/schema_output.h"

namespace dh::apps {
namespace {

// Each script hands the words so far to `dh completion --`, so that what is offered is always this build's.
constexpr std::string_view bash_script = R"sh(_dh() {
  local words word IFS=$'\n'
  IFS=' ' read -ra words <<< "${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
  word=${words[-1]}
  COMPREPLY=($("${words[0]}" completion words -- "${words[@]:1}" 2>/dev/null))
  [[ $word == *:* && $COMP_WORDBREAKS == *:* ]] && COMPREPLY=("${COMPREPLY[@]#"${word%:*}:"}")
  ((${#COMPREPLY[@]})) && COMPREPLY=($(printf '%q\n' "${COMPREPLY[@]}"))
  return 0
}
complete -o default -F _dh dh
)sh";
constexpr std::string_view zsh_script = R"sh(#compdef dh
_dh() {
  local -a found=(${(f)"$(${words[1]} completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
compdef _dh dh
)sh";
constexpr std::string_view fish_script = R"sh(function __dh_words
  set -l word (commandline -ct)
  dh completion words -- (commandline -opc)[2..] "$word" 2>/dev/null
end
complete -c dh -a '(__dh_words)'
)sh";

std::vector<std::string> content_names(const fs::path& root, std::string_view verb) {
    Diagnostics ignored;
    const Result<pallet::Workspace> workspace = pallet::Workspace::open(root, ignored);
    if (!workspace) return {};
    if (verb == "build" || verb == "watch" || verb == "validate") return compiler::source_ids(*workspace);
    const bool barcodes = verb == "inspect" || verb == "export" || verb == "--inherits";
    if (!barcodes && verb != "info" && verb != "extract") return {};
    std::vector<std::string> names;
    for (const fs::path& file : list_folder(workspace->pallets())) {
        const Result<pallet::PalletPtr> opened = pallet::Pallet::open(file);
        if (!opened) continue;
        if (!barcodes) names.push_back((*opened)->id());
        for (const pallet::Entry& entry : (*opened)->header().entries) {
            if (barcodes && pallet::entry_kind(entry.path) == pallet::EntryKind::definition)
                names.push_back((*opened)->id() + ':' + entry.path);
        }
    }
    return names;
}

/// What the last of `words` may become. None means a file's name.
std::vector<std::string> completions(const Tool& tool, std::span<const std::string> words) {
    const std::vector<VerbSummary> verbs = tool.program.verbs();
    const std::span<const std::string> before = words.first(words.size() - 1);
    const std::string_view last = before.empty() ? std::string_view() : before.back();
    if (last == "--platform") return compiler::platform_aliases();
    if (last == "--as") return {"avatar", "object", "map"};
    if (last == "completion") return {"bash", "zsh", "fish"};
    const auto named_root = std::ranges::find(before, "--workspace");
    const fs::path root = before.end() - named_root > 1 ? fs::path(named_root[1]) : tool.program.workspace_root();
    if (last == "--inherits") return content_names(root, last);
    if (last == "--workspace" || last == "--home" || last == "-o" || last == "--output" || last == "--textures")
        return {};

    const auto verb = std::ranges::find_first_of(verbs, before, {}, &VerbSummary::name);
    if (verb != verbs.end()) return words.back().starts_with('-') ? verb->options : content_names(root, verb->name);
    std::vector<std::string> names{"--help", "--version", "--workspace", "--home"};
    for (const VerbSummary& each : verbs) names.push_back(each.name);
    return names;
}

Result<int> run_completion(const Tool& tool, const std::string& shell, std::vector<std::string> words) {
    if (shell != "words") {
        fmt::print("{}", shell == "bash" ? bash_script : (shell == "zsh" ? zsh_script : fish_script));
        return 0;
    }
    if (words.empty()) words.emplace_back();
    for (const std::string& name : completions(tool, words)) {
        if (name.starts_with(words.back())) print_line(name);
    }
    return 0;
}

/// Nothing at the end of input.
std::optional<std::string> ask(std::string_view question) {
    fmt::print(stderr, "{}", question);
    std::string line;
    if (!std::getline(std::cin, line)) return std::nullopt;
    return std::string(trimmed(line));
}

/// The chosen verb and what it needs, asked for one by one unless the line gave arguments already.
std::vector<std::string> complete_line(std::vector<std::string> words, const std::vector<VerbSummary>& verbs) {
    for (std::size_t i = 0; i < verbs.size(); ++i) {
        if (words[0] != verbs[i].name && words[0] != std::to_string(i + 1)) continue;
        words[0] = verbs[i].name;
        if (words.size() > 1) break;
        for (const std::string& argument : verbs[i].required) {
            const std::string answer = ask(fmt::format("{}: ", argument)).value_or("");
            // A terminal quotes a file that is dropped on it.
            const std::vector<std::string> quoted =
                answer.starts_with('\'') || answer.starts_with('"') ? split_words(answer) : std::vector{answer};
            if (argument.starts_with('-')) words.push_back(argument);
            words.insert(words.end(), quoted.begin(), quoted.end());
        }
        break;
    }
    return words;
}

Result<int> run_interactive(const Tool& tool) {
    std::vector<VerbSummary> verbs = tool.program.verbs();
    std::erase_if(verbs, [](const VerbSummary& verb) {
        return verb.name == "interactive" || verb.name == "completion" || verb.name == "reference";
    });
    const std::string root = tool.program.workspace_root();
    const std::string home = DH_TRY(tool.program.home());
    for (bool show_menu = true;;) {
        if (show_menu) {
            print_line("workspace " + root);
            for (std::size_t i = 0; i < verbs.size(); ++i)
                print_line(fmt::format("{:3}  {:<9} {}", i + 1, verbs[i].name, verbs[i].help));
            print_line("Type a number or a verb, with any arguments; ? for this menu; q to quit.");
        }
        const std::optional<std::string> line = ask("dh> ");
        if (!line || line == "q" || line == "quit" || line == "exit") return 0;
        show_menu = line->empty() || line == "?" || line == "help";
        std::vector<std::string> words = split_words(*line);
        if (show_menu || words.empty()) continue;
        if (words.size() > 1 && words[0] == "dh") words.erase(words.begin());
        words = complete_line(std::move(words), verbs);
        words.insert(words.begin(), {"dh", "--workspace", root, "--home", home});
        std::ignore = run_tool(words);
        // Ctrl+C has ended a watch, not the menu.
        release_stop_signals();
    }
}

}  // namespace

void add_shell_verbs(Tool& tool) {
    struct Arguments {
        std::string shell;
        std::vector<std::string> words;
    };
    const auto given = std::make_shared<Arguments>();
    std::ignore = tool.verb("interactive", "Choose verbs from a menu", [&tool] { return run_interactive(tool); });
    tool.verb("completion", "Print a shell's completion script: source <(dh completion bash)",
              [&tool, given] { return run_completion(tool, given->shell, given->words); })
        .choice("SHELL", given->shell, {"bash", "zsh", "fish", "words"}, "The shell; the scripts themselves use words")
        .required()
        .option("WORD", given->words, "After words and --, the line to complete");
    std::ignore = tool.verb("reference", "Print every key of every source file, as Markdown", []() -> Result<int> {
        fmt::print("{}", compiler::key_reference());
        return 0;
    });
}

}  // namespace dh::apps
