#include "settings/option_keys.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace epitome::experiments {
namespace {

bool has_key(Option const& option) {
    return option.name != "method" && option.name != "seed";
}

std::string key_name(Option const& option) {
    auto name = option.name;
    std::ranges::replace(name, '-', '_');
    return name;
}

Type key_type(Option const& option) {
    switch (option.type()) {
        case OptionType::flag:
            return Type::flag;
        case OptionType::count:
            return Type::integer;
        case OptionType::real:
            return Type::real;
        case OptionType::word:
            return option.names_files ? Type::paths : Type::text;
        case OptionType::words:
            return Type::names;
        case OptionType::numbers:
            break;
    }
    return Type::numbers;
}

OptionValue value_for(Option const& option, Settings const& settings, std::string const& key,
                      Value const& value) {
    switch (option.type()) {
        case OptionType::flag:
            return value.numbers.front() != 0;
        case OptionType::count:
            return static_cast<std::uint64_t>(value.numbers.front());
        case OptionType::real:
            return value.numbers.front();
        case OptionType::word:
            return option.names_files ? one_path(settings, key).string() : value.text;
        case OptionType::words:
            return value.words;
        case OptionType::numbers:
            break;
    }
    return value.numbers;
}

}  // namespace

std::vector<Key> keys_of(Options const& options, Scope scope) {
    std::vector<Key> keys;
    for (auto const& option : options) {
        if (has_key(option)) {
            double const most = option.type() == OptionType::count
                                    ? static_cast<double>(option.largest_count())
                                    : std::min(option.most, std::numeric_limits<double>::max());
            keys.push_back({key_name(option), scope, key_type(option), option.default_text(),
                            option.least, most, option.choices, option.methods,
                            option.item_names != nullptr});
        }
    }
    return keys;
}

void set_options(Settings const& settings, Options const& options) {
    for (auto const& option : options) {
        auto const key = key_name(option);
        if (auto const* const value = has_key(option) ? settings.find(key) : nullptr) {
            auto const given = value_for(option, settings, key, *value);
            try {
                option.set(given);
            } catch (InputError const& error) {
                settings.reject(key, error.message().worded(as_key));
            }
        }
    }
}

io::Path one_path(Settings const& settings, std::string const& key) {
    auto const paths = settings.paths(key);
    if (paths.size() != 1) {
        settings.reject(key, fmt::format("each entry of '{}' must be one file", key));
    }
    return paths.front();
}

}  // namespace epitome::experiments
