#include "web/browser.hpp"

#include <thread>

namespace mergebot::scenario {

std::string visible_text(const std::string& html) {
  std::string text;
  bool in_tag = false;
  for (const char letter : html) {
    if (letter == '<') in_tag = true;
    const char shown = in_tag || letter == '\n' ? ' ' : letter;
    if (shown != ' ' || !text.ends_with(' ')) text += shown;
    if (letter == '>') in_tag = false;
  }
  for (const auto& [escape, letter] :
       {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}}) {
    text = replace_all(text, escape, letter);
  }
  return text;
}

http::Response Browser::send(http::Request request) {
  request.target = scenario_.bot_url() + request.target;
  for (const auto& [name, value] : cookies)
    request.headers["Cookie"].append(name).append("=").append(value).append("; ");
  auto response = client_->send(request, {});
  if (const auto cookie = http::header(response.headers, "Set-Cookie"); !cookie.empty()) {
    const auto pair = split(split(cookie, ";").at(0), "=");
    cookies[std::string(pair.at(0))] = pair.at(1);
  }
  if (!response.body.empty()) page_ = response.body;
  return response;
}

http::Response Browser::get(const std::string& path) { return send({"GET", path}); }

http::Response Browser::post(const std::string& path, http::Query form, const http::Headers& headers) {
  form.emplace("csrf", field("csrf"));
  Strings pairs;
  for (const auto& [name, value] : form) pairs.push_back(name + "=" + http::percent_encode(value));
  return send({"POST", path, headers, join(pairs, "&")});
}

std::string Browser::read(const std::string& path) {
  const auto response = get(path);
  INFO(path << "\n" << response.body);
  REQUIRE(response.status == 200);
  return visible_text(response.body);
}

std::string Browser::read_pull(int pull) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  std::string text = read(page_of_pull(pull));
  while ((contains(text, "Checking") || contains(text, "May be out of date")) &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
    text = visible_text(get(page_of_pull(pull)).body);
  }
  return text;
}

http::Response Browser::sign_in_with_token(const std::string& token, const std::string& next) {
  get("/login");
  return post("/login", {{"token", token}, {"next", next}});
}

std::string Browser::visit_github(const std::string& login, const std::string& next) {
  const auto target_of = [](const http::Response& response) {
    return http::parse_url(http::header(response.headers, "Location")).value().target;
  };
  const std::string at_github = target_of(get(target_of(get("/login/github?next=" + http::percent_encode(next)))));
  return target_of(client_->send({"GET", scenario_.github.web_url() + at_github + "&login=" + login}, {}));
}

void Browser::sign_in_as(const std::string& login) { REQUIRE(get(visit_github(login)).status == 303); }

std::string Browser::field(const std::string& name) const {
  const std::string lead = "name=\"" + name + "\" value=\"";
  const std::size_t found = page_.find(lead);
  if (found == std::string::npos) return "";
  const std::size_t start = found + lead.size();
  return page_.substr(start, page_.find('"', start) - start);
}

}  // namespace mergebot::scenario
