#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

#include "core/model/rule.hpp"
#include "core/model/settings.hpp"

/// Rules and settings in their file form: YAML or JSON, in UTF-8 or UTF-16. Bad input throws InputError with the line,
/// the cause and, for a misspelling, the nearest valid word.
namespace mergebot::config {

constexpr std::size_t max_document_bytes = std::size_t{1} << 20U;

/// UTF-8 with LF line endings and no BOM.
[[nodiscard]] std::string decode_text(std::string_view bytes);

[[nodiscard]] Rules parse_rules(std::string_view bytes);
/// Over the defaults, as an owner's are. layers.hpp reads a repository's.
[[nodiscard]] Settings parse_settings(std::string_view bytes);

// With every default filled in. Parsing the result gives the same values again.
[[nodiscard]] nlohmann::ordered_json rules_to_json(const Rules& rules);
[[nodiscard]] nlohmann::ordered_json settings_to_json(const Settings& settings);

// JSON Schemas, from the tables that read the files.
[[nodiscard]] nlohmann::ordered_json rules_schema();
[[nodiscard]] nlohmann::ordered_json settings_schema();

}  // namespace mergebot::config
