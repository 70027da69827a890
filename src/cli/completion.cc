// A shell's script only passes the line back to `alicorn completion --line`. The answer comes from the definitions
// that the parser uses, so the two cannot drift apart.

#include "cli/completion.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn::cli {
namespace {

constexpr const char* kCompletionNotes = R"(The packages and `make install` set this up already.

Examples:
  source <(alicorn completion bash)
  alicorn completion fish | source)";

constexpr std::string_view kBashScript = R"script(_alicorn() {
  local word
  COMPREPLY=()
  while read -r word _; do
    case $word in
      :0) compopt -o default ;;
      :*) ;;
      *) COMPREPLY+=("$word") ;;
    esac
  done < <("${1/#\~/$HOME}" completion --line "${COMP_LINE:0:COMP_POINT}" 2> /dev/null)
}
complete -F _alicorn alicorn
)script";

constexpr std::string_view kZshScript = R"script(#compdef alicorn
_alicorn() {
  local -a lines=(${(f)"$(${~words[1]} completion --line "${words[1,CURRENT]}" 2> /dev/null)"})
  local -a choices=(${${${lines[1,-2]}%$'\t'}/$'\t'/:})
  compset -P '--[^=]#='
  if [[ $lines[-1] == :0 ]]; then _files; else _describe alicorn choices; fi
}
if [[ $funcstack[1] == _alicorn ]]; then _alicorn; else compdef _alicorn alicorn; fi
)script";

constexpr std::string_view kFishScript = R"script(function __alicorn_complete
    set -l program (commandline -opc)[1]
    set -l lines (command $program completion --line (commandline -pc | string collect) 2> /dev/null)
    set -l parts (string match -r -- '^(--[^=]*=|)(.*)' "$(commandline -ct)")
    if test "$lines[-1]" = :0
        set lines (__fish_complete_path $parts[3]) :0
    end
    string join \n -- $parts[2]$lines[1..-2]
end
complete --command alicorn --no-files --arguments '(__alicorn_complete)'
)script";

struct Suggestions {
  std::vector<std::pair<std::string, std::string>> words;  // Each word has its description.
  bool paths = false;
};

// CLI11 shows the choices of a value only in the name of its type: "TEXT:{text,json}".
Suggestions suggest_values(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::string placeholder = type.empty() ? option.get_name() : type;
  Suggestions found = {.paths = placeholder.starts_with("FILE") || placeholder.starts_with("FOLDER")};
  if (const std::size_t brace = type.find('{'); brace != std::string::npos) {
    const std::vector<std::string> choices =
        absl::StrSplit(type.substr(brace), absl::ByAnyChar("{,}"), absl::SkipEmpty());
    for (const std::string& choice : choices) found.words.emplace_back(choice, "");
  }
  return found;
}

Suggestions suggest_arguments(const CLI::App& command, bool options_only) {
  Suggestions found;
  if (!options_only) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_positional()) return suggest_values(*option);
    }
    for (const CLI::App* child : command.get_subcommands({})) {
      found.words.emplace_back(child->get_name(), child->get_description());
    }
    if (!found.words.empty()) return found;
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames())
      found.words.emplace_back("--" + name, option->get_description());
  }
  return found;
}

// `line` starts with the program's name, and ends with the word to complete, which may be empty.
Suggestions suggest(const CLI::App& program, const std::string& line) {
  std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
  if (words.size() < 2 || line.ends_with(' ')) words.emplace_back();
  if (const std::string last = words.back(); last.starts_with("--") && last.contains('=')) {
    words.back() = last.substr(0, last.find('='));
    words.push_back(last.substr(last.find('=') + 1));
  }

  const CLI::App* command = &program;
  for (const CLI::App* child : program.get_subcommands({})) {
    if (words.size() > 2 && child->check_name(words[1])) command = child;
  }
  const std::string& typed = words.back();
  const std::string before = words.size() > 2 ? words[words.size() - 2] : "";
  const CLI::Option* option = before.starts_with('-') ? command->get_option_no_throw(before) : nullptr;
  Suggestions found = option != nullptr && option->get_items_expected_max() > 0
                          ? suggest_values(*option)
                          : suggest_arguments(*command, typed.starts_with('-'));
  std::erase_if(found.words, [&typed](const auto& word) { return !word.first.starts_with(typed); });
  return found;
}

// Prints in the format that kubectl expects of its plugins: the last line says whether to offer paths.
void print_suggestions(const Suggestions& suggestions) {
  for (const auto& [word, description] : suggestions.words) fmt::print("{}\t{}\n", word, description);
  fmt::print("{}\n", suggestions.paths ? ":0" : ":4");
}

struct CompletionOptions {
  std::string shell;
  std::string line;
};

}  // namespace

Action declare_completion(CLI::App& command) {
  const std::map<std::string, std::string_view> scripts = {
      {"bash", kBashScript}, {"fish", kFishScript}, {"zsh", kZshScript}};
  const auto options = std::make_shared<CompletionOptions>();
  command.description("Print the script that lets a shell complete these commands");
  CLI::Option* shell = command.add_option("SHELL", options->shell, "The shell")->check(CLI::IsMember(scripts));
  const CLI::Option* line =
      command.add_option("--line", options->line, "For the scripts: list the words that may end this command line")
          ->excludes(shell);
  command.callback([shell, line] {
    if (shell->empty() && line->empty()) throw CLI::RequiredError("SHELL");
  });
  command.footer(kCompletionNotes);
  return [options, scripts, program = command.get_parent()] {
    if (options->shell.empty()) {
      print_suggestions(suggest(*program, options->line));
    } else {
      fmt::print("{}", scripts.at(options->shell));
    }
    return EXIT_SUCCESS;
  };
}

}  // namespace alicorn::cli
