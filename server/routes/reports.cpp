#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "config/documents.hpp"
#include "engine/app/sent_reports.hpp"
#include "server/admin.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {
namespace {

constexpr std::size_t longest_report_name = 500;

Sha reported_commit(const Call& call) {
  auto sha = lower(call.path.at("sha"));
  if ((sha.size() != 40 && sha.size() != 64) || sha.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw HttpError(400, "name the commit by its whole id, in hexadecimal");
  }
  return sha;
}

std::string report_parameter(const Call& call, const std::string& name) {
  const auto value = call.query.contains(name) ? trim(call.query.at(name)) : "";
  if (value.size() > longest_report_name) {
    throw HttpError(400, fmt::format("`{}` is longer than the limit of {} bytes", name, longest_report_name));
  }
  return std::string(value);
}

engine::ReportFormat format_of_report(const http::Request& request) {
  const auto type = lower(trim(split(http::header(request.headers, "Content-Type"), ";").at(0)));
  const auto encoding = lower(http::header(request.headers, "Content-Encoding"));
  if ((!encoding.empty() && encoding != "identity") || type.starts_with("multipart/") ||
      request.body.starts_with("\x1f\x8b") || request.body.starts_with("PK\x03\x04")) {
    throw HttpError(415, "send the file itself as the body, not compressed and not in a form");
  }
  // curl gives a form's type to whatever it is not told the type of.
  const auto start = std::string_view(request.body).substr(0, 200);
  const auto text = trim(start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  const bool is_xml = type.ends_with("xml") || text.starts_with("<?xml") || text.starts_with("<testsuite");
  return is_xml ? engine::ReportFormat::junit : engine::ReportFormat::log;
}

http::Response put_report(const Backend& backend, const Call& call) {
  const auto repository = subject_of(call);
  store::ReportPlace place{reported_commit(call), report_parameter(call, "check"), report_parameter(call, "part"),
                           report_parameter(call, "with")};
  if (place.check.empty()) throw HttpError(400, "add ?check=NAME, with the name of the commit status or check");
  const auto& body = call.request.body;
  if (body.empty()) throw HttpError(400, "the report is empty: send a log or a JUnit XML file as the body");
  const auto format = format_of_report(call.request);
  const bool is_log = format == engine::ReportFormat::log;
  place.part = (is_log ? "log " : "xml ") + place.part;

  // PowerShell redirects output as UTF-16.
  const bool decode = is_log && body.starts_with("\xFF\xFE");
  const auto decoded = decode ? config::decode_text(body) : "";
  const auto failures =
      engine::receive_report(backend.store, repository, place, format, decode ? decoded : body, backend.clock.now());
  if (!failures) throw NotFound(fmt::format("{} has sent no webhook yet", repository));
  return json_response({{"check", place.check},
                        {"format", is_log ? "log" : "junit"},
                        {"failure", or_null(failures->line)},
                        {"failures", named_failures(*failures)},
                        {"complete", !failures->incomplete}});
}

}  // namespace

void add_report_route(Routes& routes, const Backend& backend) {
  routes.push_back({"PUT", "/api/v1/repos/{owner}/{name}/reports/{sha}",
                    on(backend.pools.reports, std::bind_front(put_report, backend)), store::Scope::report});
}

}  // namespace mergebot::server
