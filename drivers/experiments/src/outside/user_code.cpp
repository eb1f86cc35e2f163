#include "outside/user_code.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "outside/command.hpp"

namespace epitome::experiments {
namespace {

/// scikit-learn and R take no larger seeds.
std::int64_t seed_of_31_bits(std::uint64_t seed) {
    return static_cast<std::int64_t>(seed >> 33);
}

std::vector<NamedArgument> options_in(Settings const& settings) {
    std::vector<NamedArgument> options;
    for (std::size_t k = 0; k < settings.keys().size(); ++k) {
        auto const* const value = settings.values()[k];
        if (value != nullptr && settings.keys()[k].type == Type::any) {
            options.push_back({value->words.front(), {value->words.back(), value->text}});
        }
    }
    return options;
}

[[noreturn]] void refuse_shape(Code const& code, Numbers const& array, std::string_view wanted) {
    auto const returned = array.shape.empty()
                              ? std::string("a single number")
                              : fmt::format("an array of shape {}", fmt::join(array.shape, " x "));
    throw InputError(fmt::format("the {} returned {}, not {}", code.title(), returned, wanted));
}

}  // namespace

UserCode::UserCode(Workload const& workload, CodeFiles const& files, StageTimer const& timer)
    : workload_(workload),
      signature_(workload.signature()),
      files_(files),
      timer_(timer),
      python_(files) {}

std::vector<std::string> UserCode::extras_for(Code const& code, std::vector<std::string> offered,
                                              Call const& call, Execution const& execution) {
    bool const is_python = code.command.empty();
    if (is_python && !python_.has_loaded(code)) {
        timer_.begin(Stage::start_of_python);
    }
    auto const* const parameters = is_python ? &python_.load(code, execution) : nullptr;
    std::erase_if(offered, [&](std::string const& name) {
        bool const is_named =
            is_python ? std::ranges::count(*parameters, name) > 0 : has_placeholder(code, name);
        return !is_named || std::ranges::count(call.keywords, name, &NamedArgument::name) > 0;
    });
    return offered;
}

UserCode::Solution UserCode::solve(Code const& code, Instance const& instance,
                                   Settings const& method, std::uint64_t seed,
                                   Execution const& execution) {
    Call call{.keywords = options_in(method), .seed = seed_of_31_bits(seed)};
    auto const extras = extras_for(code, signature_.extras, call, execution);
    timer_.begin(Stage::method);
    for (auto const& name : signature_.positional) {
        call.positional.push_back({name, instance.argument(name, method, extras)});
    }
    call.positional.push_back({"seed", integer_argument(call.seed)});
    for (auto const& name : extras) {
        call.keywords.push_back({name, instance.argument(name, method, extras)});
    }
    auto const reply = code.command.empty() ? python_.call(code, call, execution)
                                            : run_command(code, files_.folder, call, execution);
    auto const& array = reply.arrays.front();
    if (array.shape.size() != 1) {
        refuse_shape(code, array, "a vector");
    }
    return {whole_numbers(array, "the " + code.title()), reply.seconds, reply.peak_mb};
}

double UserCode::measure(Code const& code, Instance const& instance, Settings const& method,
                         Answer const& answer, std::uint64_t seed, Execution const& execution) {
    auto offered = signature_.extras;
    offered.insert(offered.end(), signature_.extras_of_measures.begin(),
                   signature_.extras_of_measures.end());
    Call call{.seed = seed_of_31_bits(seed)};
    auto const extras = extras_for(code, std::move(offered), call, execution);
    timer_.begin(Stage::measures);
    call.positional.push_back({"input", instance.argument("input", method, extras)});
    call.positional.push_back({"answer", vector_argument(answer.values)});
    for (auto const& name : extras) {
        call.keywords.push_back({name, instance.argument(name, method, extras)});
    }
    auto const reply = [&] {
        try {
            return python_.call(code, call, execution);
        } catch (InputError const& error) {
            throw InputError(fmt::format("the {} failed: ", code.title()) + error.message());
        }
    }();
    if (reply.arrays.size() != 1 || reply.arrays.front().values.size() != 1) {
        refuse_shape(code, reply.arrays.front(), "a number");
    }
    return reply.arrays.front().values.front();
}

OwnReply UserCode::call(Code const& code, OwnCall const& given, Execution const& execution) {
    Call call{.positional = given.positional, .seed = seed_of_31_bits(given.seed.value_or(0))};
    if (given.seed) {
        call.positional.push_back({"seed", integer_argument(call.seed)});
    }
    try {
        auto const& parameters = python_.load(code, execution);
        std::ranges::copy_if(
            given.offered, std::back_inserter(call.keywords),
            [&](auto const& each) { return std::ranges::count(parameters, each.name) > 0; });
        auto reply = python_.call(code, call, execution);
        return {std::move(reply.arrays.front()), reply.seconds};
    } catch (InputError const& error) {
        throw InputError(fmt::format("the {} failed: ", code.title()) + error.message());
    }
}

std::unique_ptr<Instance> UserCode::generate(Code const& code, Settings const& instance,
                                             std::uint64_t seed, Execution const& execution) {
    Call call{.keywords = options_in(instance), .seed = seed_of_31_bits(seed)};
    call.positional.push_back({"seed", integer_argument(call.seed)});
    // The keys of the built-in generators, such as n, are passed too where the config gives them.
    for (auto const& key : instance.keys()) {
        auto const* const value = instance.find(key.name);
        bool const is_number = key.type == Type::integer || key.type == Type::real;
        if (is_number && value != nullptr && !value->location.file.empty()) {
            call.keywords.push_back({key.name, {value->text, value->text}});
        }
    }
    extras_for(code, {}, call, execution);
    timer_.begin(Stage::instance);
    auto const reply = python_.call(code, call, execution);
    bool const has_graphs = reply.arrays.size() > 2;
    if (has_graphs && !signature_.takes_graphs) {
        throw InputError(
            fmt::format("the {} returned graphs, which are for medians", code.title()));
    }
    if (auto const& array = reply.arrays.front();
        array.shape.size() != 2 || (array.values.empty() && !has_graphs)) {
        refuse_shape(code, array, "a matrix with rows and columns");
    }
    return workload_.instance_from(reply.arrays, seed);
}

}  // namespace epitome::experiments
