#include "outside/python.hpp"

#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/helper_process.hpp"
#include "python_child.hpp"
#include "storage/manifest.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

/// A request is the length of its head as uint64, the head in JSON, and any arrays. Each part is
/// padded to a multiple of 8 bytes, so that NumPy can use the arrays where they lie.
void put_padded(std::string& request, std::string_view bytes) {
    request += bytes;
    request.append(-bytes.size() % 8, ' ');
}

std::string request_with(std::string_view head) {
    std::string request;
    put<std::uint64_t>(request, head.size());
    put_padded(request, head);
    return request;
}

/// Each is [name, value], or [name, dtype, shape] for an array.
std::string described(std::span<NamedArgument const> arguments) {
    std::string list;
    for (auto const& [name, value] : arguments) {
        list += list.empty() ? "" : ",";
        list += value.is_array() ? fmt::format(R"([{},"{}",[{}]])", json_text(name), value.dtype,
                                               fmt::join(value.shape, ","))
                                 : fmt::format("[{},{}]", json_text(name), value.json);
    }
    return list;
}

/// The seconds, and then each array's number of dimensions, its shape and its float64 values.
Reply reply_in(std::string_view bytes) {
    ByteReader reader(bytes);
    Reply reply{.seconds = reader.take<double>()};
    while (!reader.is_at_end()) {
        auto& array = reply.arrays.emplace_back();
        reader.take_all(array.shape, reader.take<std::uint64_t>());
        std::size_t count = 1;
        for (auto const length : array.shape) {
            count *= length;
        }
        reader.take_all(array.values, count);
    }
    return reply;
}

std::vector<std::string> interpreters() {
    if (auto const* const chosen = std::getenv("EPITOME_PYTHON"); chosen && *chosen != '\0') {
        return {chosen};
    }
    return {"python3", python_of_build};
}

}  // namespace

void Python::start(Execution const& execution) {
    parameters_.clear();
    std::error_code ignored;
    auto const prefix =
        std::filesystem::read_symlink(own_program, ignored).parent_path().parent_path();
    // -c puts the current folder on the path, where a user's random.py would hide Python's own.
    auto const script =
        std::string("import sys; sys.path[:] = filter(None, sys.path)\n") + python_child_script;
    std::vector<std::string> causes;
    for (auto const& interpreter : interpreters()) {
        try {
            server_.emplace(
                Launch{.command = {interpreter, "-u", "-c", script}, .threads = execution.threads});
            server_->ask(request_with(fmt::format(R"(["start",{},{}])", json_text(files_.folder),
                                                  json_text(prefix.string()))),
                         execution);
            meter_.emplace(std::to_string(server_->id()));
            return;
        } catch (Server::Died const& death) {
            causes.push_back(fmt::format("{} {}", interpreter, death.ending.text()));
        } catch (EnvironmentError const& error) {
            if (server_) {
                throw;  // It did start, so the run was stopped.
            }
            causes.emplace_back(error.what());
        }
        server_.reset();
    }
    throw InputError(fmt::format("found no Python 3 with NumPy ({}). Name one in EPITOME_PYTHON",
                                 fmt::join(causes, "; ")));
}

std::string Python::ask(std::string_view request, Execution const& execution) {
    if (!server_ || !server_->is_usable()) {
        start(execution);
    }
    try {
        return server_->ask(request, execution);
    } catch (Server::Died const& death) {
        server_.reset();
        throw InputError("Python " + death.ending.text());
    }
}

std::string Python::send_file(std::string_view action, Code const& code,
                              Execution const& execution) {
    auto const head =
        fmt::format(R"(["{}",{},{}])", action, json_text(code.file), json_text(code.function));
    return ask(request_with(head) + files_.sources.at(code.file), execution);
}

std::vector<std::string> const& Python::load(Code const& code, Execution const& execution) {
    if (!has_loaded(code)) {
        auto names = split_at_commas(send_file("load", code, execution));
        parameters_[&code] = std::move(names);
    }
    return parameters_.at(&code);
}

Reply Python::call(Code const& code, Call const& call, Execution const& execution) {
    auto request = request_with(fmt::format(R"(["call",{},{},{},[{}],[{}]])", json_text(code.file),
                                            json_text(code.function), call.seed,
                                            described(call.positional), described(call.keywords)));
    for (auto const* const arguments : {&call.positional, &call.keywords}) {
        for (auto const& argument : *arguments) {
            put_padded(request, argument.value.bytes);
        }
    }
    meter_->start();
    auto reply = reply_in(ask(request, execution));
    reply.peak_mb = meter_->stop(reply.seconds);
    return reply;
}

}  // namespace epitome::experiments
