from tetrisbatch._cli.main import tetrisbatch

if __name__ == "__main__":
    tetrisbatch()
