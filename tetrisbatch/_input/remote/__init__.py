"""Inputs at URLs. Each reader has an `open_url`, which returns a file or a stream.

A file is read by ranges, on many workers. That is safe only if the server tells its versions
apart, so that two ranges can be shown to come from the same one. All else is read as one stream.
A *validator* is what tells them apart: a tag, such as HTTP's ETag, or a time of change. It is
*strong* if it is sure to change whenever the bytes do.

    files           what both readers share: `RemoteFile`, and errors that hold no secret

    http            the reader of http:// and https://
      download      gets a run of bytes, and goes on after a break
      replies       asks once, and turns urllib3's *response* into a *reply* that holds the file
      retries       says what is tried again
      connections   deals with proxies, redirects and passwords

    stores          the reader of every other scheme, such as s3://, through fsspec
      file_systems  finds fsspec's file system for a URL, and reports its errors
      s3            the settings of s3fs

    listing         finds the files of a folder or a pattern in a store
"""
