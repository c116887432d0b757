#include "core/commands/grammar.hpp"
#include "core/commands/holders.hpp"
#include "core/commands/parser.hpp"
#include "server/web/pages.hpp"

namespace mergebot::server::web {

Page commands_page(const std::string& handle, const std::optional<Permissions>& permissions) {
  using namespace command_syntax;
  const Permissions in_force = permissions.value_or(Permissions{});
  const auto open_to = [&](const Right& right) {
    return right.holders == nullptr ? Html{}
                                    : from_markdown("Open to " + describe_holders(in_force.*right.holders) + ".");
  };
  const auto option = [&](const OptionSpec& spec) {
    return Object{{"usage", usage_of(spec, join(spec.spellings, ", "))},
                  {"summary", from_markdown(spec.summary)},
                  {"open_to", open_to(spec.right)}};
  };
  const auto command = [&](const CommandSpec& spec) {
    return Object{{"name", spec.name},
                  {"usage", usage_of(spec)},
                  {"summary", from_markdown(spec.summary)},
                  {"open_to", open_to(spec.right)},
                  {"options", list_of(spec.options, option)}};
  };
  return {"commands",
          "Commands",
          {{"handle", handle},
           {"most_lines", max_command_lines},
           {"defaults", !permissions},
           {"commands", list_of(command_specs(), command)}}};
}

}  // namespace mergebot::server::web
