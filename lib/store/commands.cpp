#include "store/commands.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/commands/parser.hpp"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& stored, const std::optional<Value>& value) { stored = value ? json(*value) : json(); }
  static void from_json(const json& stored, std::optional<Value>& value) {
    value = stored.is_null() ? std::nullopt : std::optional(stored.get<Value>());
  }
};

// These names are in users' databases.
namespace mergebot {

NLOHMANN_JSON_SERIALIZE_ENUM(MergeMode, {{MergeMode::plain, "plain"},
                                         {MergeMode::green, "green"},
                                         {MergeMode::ignore_current, "ignore_current"},
                                         {MergeMode::force, "force"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Priority, {{Priority::normal, "normal"}, {Priority::low, "low"}, {Priority::high, "high"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MergeCommand, mode, reason, rebase, rebase_onto, when_ready, priority)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RevertCommand, message, classification)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RebaseCommand, stable, branch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LabelCommand, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CherryPickCommand, onto, classification, fixes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(HelpCommand, topic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ParseError, message, usage, suggestion)

}  // namespace mergebot

namespace mergebot::store {
namespace {

template <std::size_t index = 0>
Command command_from(const nlohmann::json& stored) {
  if constexpr (index == std::variant_size_v<Command>) {
    throw std::runtime_error("this release has no such command");
  } else {
    std::variant_alternative_t<index, Command> command;
    if (name_of(command) != stored.at("name").get<std::string>()) return command_from<index + 1>(stored);
    if constexpr (!std::is_empty_v<decltype(command)>) stored.get_to(command);
    return command;
  }
}

}  // namespace

std::string encode_command(const Command& command) {
  nlohmann::json stored;
  std::visit(
      [&]<typename Parsed>([[maybe_unused]] const Parsed& parsed) {
        if constexpr (!std::is_empty_v<Parsed>) stored = parsed;
      },
      command);
  stored["name"] = name_of(command);
  return stored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Command decode_command(const std::string& text) { return command_from(nlohmann::json::parse(text)); }

}  // namespace mergebot::store
