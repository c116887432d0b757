#include <nlohmann/json.hpp>

#include "core/commands/parser.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {
namespace {

/// Only what the line gave.
struct GivenArguments {
  Json args = Json::object();

  void operator()(const MergeCommand& merge) {
    if (merge.mode == MergeMode::green) args["green"] = true;
    if (merge.mode == MergeMode::ignore_current) args["ignore_current"] = true;
    if (merge.mode == MergeMode::force) args["force"] = merge.reason;
    if (merge.rebase) args["rebase"] = merge.rebase_onto ? Json(*merge.rebase_onto) : Json(true);
    if (merge.when_ready) args["when_ready"] = true;
    if (merge.priority) args["priority"] = name_of(*merge.priority);
  }
  void operator()(const RevertCommand& revert) {
    args["message"] = revert.message;
    args["classification"] = revert.classification;
  }
  void operator()(const RebaseCommand& rebase) {
    if (rebase.stable) args["stable"] = true;
    if (rebase.branch) args["branch"] = *rebase.branch;
  }
  void operator()(const LabelCommand& label) { args["labels"] = label.names; }
  void operator()(const CherryPickCommand& pick) {
    args["onto"] = pick.onto;
    args["classification"] = pick.classification;
    if (pick.fixes) args["fixes"] = *pick.fixes;
  }
  void operator()(const HelpCommand& help) {
    if (!help.topic.empty()) args["topic"] = help.topic;
  }
  void operator()(const auto& /*without_arguments*/) {}
};

Json describe_command(const Command& command) {
  GivenArguments given;
  std::visit(given, command);
  Json described{{"command", name_of(command)}, {"args", std::move(given.args)}};
  if (const auto* error = std::get_if<ParseError>(&command)) {
    described["message"] = error->message;
    described["usage"] = error->usage;
    if (!error->suggestion.empty()) described["suggestion"] = error->suggestion;
  }
  return described;
}

http::Response parse_commands(const Backend& backend, const Call& call) {
  nlohmann::json body = parse_object(call.request.body);
  if (!body["comment"].is_string()) throw InputError("`comment` must be the comment's text");
  const auto lines = parse_comment(body["comment"].get_ref<const std::string&>(), backend.engine.handles());
  return json_response({{"commands", mapped(lines, [](const auto& line) { return describe_command(line.command); })}});
}

}  // namespace

void add_command_routes(Routes& routes, const Backend& backend) {
  routes.push_back({"POST", "/api/v1/commands/parse", on(backend.pools.forge, std::bind_front(parse_commands, backend)),
                    store::Scope::read});
}

}  // namespace mergebot::server
