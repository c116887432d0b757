#include <spdlog/spdlog.h>

#include <atomic>
#include <bit>
#include <memory>

#include "rest/webhook.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {
namespace {

// Most deliveries are far smaller, and handing one to another thread costs more than reading it.
constexpr std::size_t largest_delivery_on_io_thread = std::size_t{64} << 10U;
constexpr std::size_t longest_delivery_header = 200;

std::string_view delivery_header(const http::Request& request, std::string_view name) {
  const std::string_view value = http::header(request.headers, name);
  if (value.empty() || value.size() > longest_delivery_header) {
    throw InputError(fmt::format("the {} header is missing or over {} bytes", name, longest_delivery_header));
  }
  return value;
}

class Intake {
 public:
  Intake(engine::Engine& engine, WebhookParser parse, Strings secrets)
      : engine_(engine), parse_(parse), secrets_(std::move(secrets)) {}

  void take(const http::Request& request, const http::Respond& send) {
    const http::Respond respond = [&engine = engine_, send](http::Response response) {
      engine.count_webhook(response.status);
      send(std::move(response));
    };
    try {
      check_signature(request);
      pass_on(request, respond);
    } catch (const InputError& error) {
      spdlog::warn("Refused a signed delivery: {}", one_line(error.what()));
      respond(error_response(400, error.what()));
    } catch (const std::exception&) {
      respond(current_error_response());
    }
  }

 private:
  void check_signature(const http::Request& request) {
    for (const auto& secret : secrets_) {
      if (rest::signature_matches(secret, request.body, http::header(request.headers, "X-Hub-Signature-256"))) return;
    }
    // Anybody can cause these, so they are logged ever more rarely.
    if (const auto count = ++unsigned_deliveries_; std::has_single_bit(count)) {
      spdlog::warn("Refused a delivery with a bad signature ({} so far). Does the forge have our webhook secret?",
                   count);
    }
    throw HttpError(401, "X-Hub-Signature-256 is missing or was not made with this service's webhook secret");
  }

  void pass_on(const http::Request& request, const http::Respond& respond) {
    const std::string_view name = delivery_header(request, "X-GitHub-Event");
    const std::string_view delivery = delivery_header(request, "X-GitHub-Delivery");
    auto event = parse_(name, http::header(request.headers, "Content-Type"), request.body);
    if (!event) return respond({.status = 204});
    engine_.receive(std::string(delivery), std::move(*event), [respond](bool stored) {
      respond(stored ? http::Response{.status = 202} : error_response(503, "the delivery could not be stored"));
    });
  }

  engine::Engine& engine_;
  WebhookParser parse_;
  Strings secrets_;
  std::atomic<std::uint64_t> unsigned_deliveries_ = 0;
};

}  // namespace

void add_webhook_route(Routes& routes, const Backend& backend, WebhookParser parse, const Strings& secrets) {
  const auto intake = std::make_shared<Intake>(backend.engine, parse, secrets);
  const auto action = [intake, &pool = backend.pools.intake](Call call, const http::Respond& respond) {
    if (call.request.body.size() <= largest_delivery_on_io_thread) return intake->take(call.request, respond);
    post(pool, [intake, respond, request = std::move(call.request)] { intake->take(request, respond); });
  };
  routes.push_back({"POST", "/webhook", action});
}

}  // namespace mergebot::server
