#include "epitome/jobs/options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/ensure.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace epitome {
namespace {

[[noreturn]] void refuse_value(Option const& option, std::string const& value) {
    throw InputError(mention(option.name) +
                     fmt::format(" takes {}, not {}", option.expected(), value));
}

std::vector<std::string> pieces_of(std::string_view list, std::string_view separators) {
    std::vector<std::string> pieces;
    for (std::size_t start = 0; start <= list.size();) {
        auto const end = std::min(list.find_first_of(separators, start), list.size());
        pieces.emplace_back(list.substr(start, end - start));
        start = end + 1;
    }
    return pieces;
}

/// A comma too many is passed over, but an empty word alone may name a column without a heading.
std::vector<std::string> words_in(std::string_view list) {
    auto words = pieces_of(list, ",");
    if (words.size() > 1) {
        std::erase(words, "");
    }
    return words;
}

double real_in(Option const& option, std::string_view text) {
    auto const number = parse_number(trimmed(text));
    if (!number) {
        refuse_value(option, excerpt(text));
    }
    return *number;
}

/// Always decimal, so that 010 is ten.
std::uint64_t count_in(Option const& option, std::string_view text) {
    auto const digits = text.substr(text.starts_with('+') ? 1 : 0);
    std::uint64_t count = 0;
    auto const [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
    if (error != std::errc() || end != digits.data() + digits.size()) {
        refuse_value(option, excerpt(text));
    }
    return count;
}

/// Twelve digits are too many to guess, and few enough for JSON and a spreadsheet to keep.
std::uint64_t random_count() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>(1, 999'999'999'999)(device);
}

/// Checks a value, and gives a word the spelling that it has among the choices.
struct ValueCheck {
    Option const& option;

    void operator()(bool /*flag*/) const {}

    void operator()(std::uint64_t count) const {
        if (static_cast<double>(count) < option.least || count > option.largest_count()) {
            refuse_value(option, std::to_string(count));
        }
    }

    void operator()(double real) const {
        if (!(real >= option.least && real <= option.most)) {
            refuse_value(option, fmt::to_string(real));
        }
    }

    void operator()(std::string& word) const {
        bool const asks_for_default =
            word.empty() && option.type() == OptionType::word && option.default_text().empty();
        if (!option.choices.empty() && !asks_for_default) {
            // The option "measures" takes words that are each a measure.
            std::string_view kind = option.name;
            kind.remove_suffix(option.type() == OptionType::words && kind.ends_with('s') ? 1 : 0);
            word = option.choices[index_of_name(kind, word, option.choices)];
        }
    }

    template <class Item>
    void operator()(std::vector<Item>& items) const {
        std::ranges::for_each(items, *this);
    }
};

}  // namespace

std::string Option::default_text() const {
    auto const text_of = [&]<class T>(T const& value) -> std::string {
        if constexpr (std::same_as<T, std::uint64_t>) {
            return static_cast<double>(value) < least ? "" : std::to_string(value);
        } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
            return fmt::format("{}", value);
        } else {
            return fmt::format("{}", fmt::join(value, ","));
        }
    };
    return field.default_ ? std::visit(text_of, *field.default_) : "";
}

std::string Option::description() const {
    auto text = help;
    if (!choices.empty()) {
        text += fmt::format(": {}", fmt::join(choices, ", "));
    }
    auto const usual = default_text();
    if (!usual.empty() && type() != OptionType::flag) {
        bool const takes_all = usual == fmt::to_string(fmt::join(choices, ","));
        text += fmt::format(" (default: {})", takes_all ? "all" : usual);
    }
    return text;
}

std::uint64_t Option::largest_count() const {
    return most < static_cast<double>(field.largest_count_) ? static_cast<std::uint64_t>(most)
                                                            : field.largest_count_;
}

std::string Option::expected() const {
    auto const bounds = std::isinf(most) ? fmt::format("from {}", least)
                                         : fmt::format("from {} to {}", least, most);
    switch (type()) {
        case OptionType::flag:
            return "true or false";
        case OptionType::count:
            return largest_count() < std::numeric_limits<std::int64_t>::max()
                       ? fmt::format("a whole number from {} to {}", least, largest_count())
                       : fmt::format("a whole number from {}", least);
        case OptionType::real:
            return "a number " + bounds;
        case OptionType::numbers:
            return "a list of numbers " + bounds;
        case OptionType::word:
            return "a word";
        case OptionType::words:
            break;
    }
    return "a list of words";
}

void Option::set(OptionValue value) const {
    ensure(static_cast<OptionType>(value.index()) == type(), "a value has its option's type");
    std::visit(ValueCheck{*this}, value);
    field.assign_(value);
    if (log != nullptr) {
        (*log)[name] = std::move(value);
    }
}

OptionValue Option::parse(std::string_view text) const {
    switch (type()) {
        case OptionType::flag:
            if (!same_name(text, "true") && !same_name(text, "false")) {
                refuse_value(*this, excerpt(text));
            }
            return same_name(text, "true");
        case OptionType::count:
            return takes_random && same_name(text, "random") ? random_count()
                                                             : count_in(*this, text);
        case OptionType::real:
            return real_in(*this, text);
        case OptionType::word:
            return std::string(text);
        case OptionType::words:
            return words_in(text);
        case OptionType::numbers:
            break;
    }
    std::vector<double> numbers;
    if (text.empty()) {
        return numbers;
    }
    for (auto const& piece : pieces_of(text, takes_shares ? ",/:" : ",")) {
        auto number = trimmed(piece);
        number.remove_suffix(takes_shares && number.ends_with('%') ? 1 : 0);
        numbers.push_back(real_in(*this, number));
    }
    return numbers;
}

void Option::set_typed(std::string_view text) const {
    if (item_names == nullptr || text.find('=') == std::string_view::npos) {
        set(parse(text));
        return;
    }
    std::vector<std::string> names;
    std::vector<double> numbers;
    for (std::string_view const item : words_in(text)) {
        auto const equals = item.rfind('=');
        auto const number = std::get<std::vector<double>>(parse(item.substr(equals + 1)));
        if (equals == std::string_view::npos || number.size() != 1) {
            throw InputError(
                mention(name) +
                " takes a name for every item or for none, as in train=80,test=20, but one is " +
                excerpt(item));
        }
        names.emplace_back(trimmed(item.substr(0, equals)));
        numbers.push_back(number.front());
    }
    set(std::move(numbers));
    *item_names = std::move(names);
}

Options logged(Options options, OptionValues& log) {
    for (auto& option : options) {
        option.log = &log;
    }
    return options;
}

Options operator+(Options first, Options const& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option const& find_option(Options const& options, std::string_view name) {
    return find_by_name(options, "option", name);
}

}  // namespace epitome
