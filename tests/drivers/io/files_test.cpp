#include "io/files.hpp"

#include <array>

#include "epitome/core/error.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace epitome;
using namespace std::string_view_literals;

TEST_CASE("text loses its byte-order mark, and a NUL byte is refused with its line") {
    testing::Scratch const scratch;
    CHECK(io::read_text(scratch.write("a", "\xEF\xBB\xBFx")) == "x");
    CHECK_THROWS_WITH(io::read_text(scratch.write("b", "x\ny\0"sv)), ContainsSubstring("b:2:"));
    CHECK_THROWS_AS(io::read_text(scratch.folder()), InputError);
    CHECK_THROWS_AS(io::read_text(scratch.folder() / "absent"), InputError);
}

TEST_CASE("an output that is not committed leaves the earlier file and nothing else") {
    testing::Scratch const scratch;
    auto const path = scratch.write("out", "old");
    io::OutputFile(path).write(std::string(3'000'000, 'x'));
    CHECK(io::read_bytes(path) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}) == 1);
    io::write_file(path, "new");
    CHECK(io::read_bytes(path) == "new");
}

TEST_CASE("a private file stays private when it is replaced") {
    using std::filesystem::perms;
    testing::Scratch const scratch;
    auto const path = scratch.write("out", "old");
    std::filesystem::permissions(path, perms::owner_read | perms::owner_write);
    io::write_file(path, "new");
    CHECK(std::filesystem::status(path).permissions() == (perms::owner_read | perms::owner_write));
}

TEST_CASE("an output may not be an input under another name, nor lie in a missing folder") {
    testing::Scratch const scratch;
    std::array const inputs = {scratch.write("in", "x")};
    std::filesystem::create_symlink(inputs[0], scratch.folder() / "link");
    CHECK_THROWS_AS(io::check_output(scratch.folder() / "link", inputs), InputError);
    CHECK_THROWS_AS(io::check_output(scratch.folder() / "no" / "out", inputs), InputError);
    CHECK_NOTHROW(io::check_output(scratch.folder() / "out", inputs));
}

TEST_CASE("a full device is the environment's failure") {
    CHECK_THROWS_AS(io::write_file("/dev/full", "x"), EnvironmentError);
}
