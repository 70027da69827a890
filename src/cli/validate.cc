#include "cli/validate.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/review_json.h"
#include "base/amounts.h"
#include "base/escape_controls.h"
#include "base/read_file.h"
#include "config/input_limits.h"
#include "config/review/review.h"

namespace alicorn::cli {
namespace {

constexpr const char* kValidateNotes =
    R"(It exits with 1 if the scheduler would refuse the file. Warnings leave the exit code at 0.

Examples:
  alicorn validate queues.yaml
  alicorn validate -o json values.yaml
  kubectl get configmap yunikorn-configs -n yunikorn -o yaml | alicorn validate -)";

struct ValidateOptions {
  std::string file;
  std::string output = "text";
};

Review review_path(const std::string& path) {
  const auto text = read_file(path == "-" ? "/dev/stdin" : path, kMaxFileBytes / kMebibyte);
  if (text) return review_file(*text);
  return {.errors = {{.cause = fmt::format("Alicorn {}.", text.error()), .fix = "Check that it is the right file."}}};
}

void print_text(const Review& review, const std::string& name) {
  std::vector<ConfigProblem> all;
  for (const auto& [label, problems] : {std::pair("error", &review.errors), std::pair("warning", &review.warnings)}) {
    for (const auto& [line, cause, fix] : *problems) all.push_back({line, fmt::format("{}: {}", label, cause), fix});
  }
  for (const ConfigProblem& problem : all) fmt::print("{}\n", escape_controls(describe(problem, name)));

  std::string verdict =
      review.errors.empty() ? "is valid" : "is not valid: " + counted(std::ssize(review.errors), "error");
  if (!review.warnings.empty()) verdict += ", with " + counted(std::ssize(review.warnings), "warning");
  fmt::print("{} {}.\n", escape_controls(name), verdict);
}

void print_json(const Review& review, const std::string& name) {
  std::string text;
  api::append_json(api::review_json(review, api::Fields().always("version", 1).always("file", name)), text);
  fmt::print("{}\n", text);
}

}  // namespace

Action declare_validate(CLI::App& command) {
  const auto options = std::make_shared<ValidateOptions>();
  command.description("Check a queue file, a ConfigMap manifest or a Helm values file");
  command.add_option("FILE", options->file, "The file, or - for standard input")->required()->type_name("");
  command.add_option("-o,--output", options->output, "The format of the report (default: text)")
      ->check(CLI::IsMember({"text", "json"}));
  command.footer(kValidateNotes);
  return [options] {
    const Review review = review_path(options->file);
    (options->output == "json" ? print_json : print_text)(review, options->file == "-" ? "<stdin>" : options->file);
    return review.errors.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
  };
}

}  // namespace alicorn::cli
