#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>

#include "base/errors.hpp"
#include "config/files.hpp"
#include "http/client.hpp"
#include "http/serving.hpp"
#include "http/url.hpp"
#include "policy/names.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {
namespace {

std::string report_variable(const Arguments& arguments, const std::string& name) {
  for (const auto& spelling : {name, lower(name)}) {
    if (arguments.environment.contains(spelling)) return std::string(trim(arguments.environment.at(spelling)));
  }
  return "";
}

std::string report_token(const Arguments& arguments) {
  const auto file = report_variable(arguments, "MERGEBOT_TOKEN_FILE");
  auto token = file.empty() ? report_variable(arguments, "MERGEBOT_TOKEN") : config::read_secret(file);
  if (token.empty()) {
    throw InputError("set MERGEBOT_TOKEN to what `mergebot tokens create NAME --scope report` prints");
  }
  return token;
}

std::string report_address(const Arguments& arguments) {
  auto url = arguments.report.url.empty() ? report_variable(arguments, "MERGEBOT_PUBLIC_URL") : arguments.report.url;
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    throw InputError("give the bot's address, such as https://mergebot.example.org, with --url or MERGEBOT_PUBLIC_URL");
  }
  while (url.ends_with('/')) url.pop_back();
  policy::check_repository_name(arguments.repository);
  return fmt::format("{}/api/v1/repos/{}/reports/{}?check={}", url, arguments.repository,
                     http::percent_encode(arguments.report.sha), http::percent_encode(arguments.report.check));
}

std::string read_report(const std::string& file) {
  const auto limit = http::ServerOptions{}.max_body_bytes;
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  std::istream& input = file == "-" ? std::cin : named;
  std::string bytes(limit + 1, '\0');
  if (input) input.read(bytes.data(), std::ssize(bytes));
  if (!input && !input.eof()) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  bytes.resize(static_cast<std::size_t>(input.gcount()));
  if (bytes.size() > limit) throw InputError(fmt::format("it is larger than the limit of {} MB", limit >> 20U));
  return bytes;
}

/// What the bot made of it.
std::string send_report(http::Client& client, http::Request request, const std::string& file) {
  request.headers["Content-Type"] = lower(file).ends_with(".xml") ? "application/xml" : "text/plain";
  request.body = read_report(file);
  const auto response = client.send(request, {.timeout = std::chrono::minutes(5)});
  const auto answer = nlohmann::json::parse(response.body, nullptr, false);
  const auto text_at = [&](const char* key, const char* otherwise) {
    return answer.contains(key) && answer.at(key).is_string() ? answer.at(key).get<std::string>() : otherwise;
  };
  if (response.status != 200 || !answer.contains("failures")) {
    throw InputError(fmt::format("HTTP {}: {}", response.status, text_at("error", "the answer is not the bot's")));
  }
  return text_at("failure", "no failure");
}

}  // namespace

void send_reports(const Arguments& arguments) {
  const auto address = report_address(arguments);
  const http::Headers headers{{"Authorization", "Bearer " + report_token(arguments)}};
  const auto client =
      http::make_client({report_variable(arguments, "MERGEBOT_CA_FILE"), report_variable(arguments, "HTTPS_PROXY"),
                         report_variable(arguments, "NO_PROXY")});
  Strings problems;
  const auto& files = arguments.report.files;
  const auto part = [&](std::size_t index) {
    return http::percent_encode(fmt::format("{} {}", arguments.report.part, files[index % files.size()]));
  };
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto& file = files[index];
    // Each names the next, in a ring, so that none counts unless all arrive.
    const auto target = fmt::format("{}&part={}&with={}", address, part(index), part(index + 1));
    try {
      const auto reading = send_report(*client, {"PUT", target, headers}, file);
      fmt::print("{}: {}\n", one_line(file), one_line(reading));
    } catch (const std::runtime_error& error) {
      problems.push_back(one_line(fmt::format("{} was not sent: {}", file, error.what())));
    }
  }
  if (!problems.empty()) throw InputError(join(problems, "\n"));
}

}  // namespace mergebot::cli
