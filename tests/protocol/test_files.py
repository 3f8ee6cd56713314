import os

import pytest

from protocol.files import write_atomically


@pytest.mark.parametrize("content", ["é", "é".encode(), lambda file: file.write("é".encode())])
def test_a_file_is_replaced_through_its_link_and_stays_private(tmp_path, content):
    file = tmp_path / "file"
    link = tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, content)
    assert file.read_bytes() == "é".encode()
    assert file.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [file, link]


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def write(file):
        file.write(b"half")
        raise OSError("no room")

    file = tmp_path / "file"
    file.write_text("old")
    with pytest.raises(OSError, match="no room"):
        write_atomically(file, write)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, "text")
        assert reader.read() == b"text"
    assert pipe.is_fifo()
