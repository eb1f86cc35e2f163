#include "io/remarks.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>

namespace epitome::io {

void spell_out(std::span<Remark const> remarks, std::vector<std::string>& notes,
               std::vector<Message>& warnings) {
    std::vector<Remark> distinct;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (auto const& remark : remarks) {
        auto const [place, is_new] =
            places.try_emplace({remark.first.file, remark.text.worded()}, distinct.size());
        if (is_new) {
            distinct.push_back(remark);
        } else {
            distinct[place->second].count += remark.count;
        }
    }
    for (auto const& [text, is_note, count, first] : distinct) {
        if (is_note) {
            notes.push_back(text.worded() + (count > 0 ? fmt::format(": {}", count) : ""));
        } else if (count == 0) {
            warnings.push_back(text);
        } else {
            warnings.emplace_back(
                first, text + (count > 1 ? fmt::format(" ({} such in all)", count) : ""));
        }
    }
}

}  // namespace epitome::io
